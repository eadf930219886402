"""A solver's score on a data set."""

from dataclasses import dataclass
from statistics import fmean

from kee.evaluation.statistics import Interval, wilson_interval
from kee.problems import Dataset, Evidence, Problem, Solver


@dataclass(frozen=True)
class Item:
    id: str
    prediction: int | None
    answer: int
    correct: bool
    confidence: float
    scores: tuple[float, ...]
    evidence: tuple[Evidence, ...]
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Evaluation:
    solver: str
    dataset: str
    total: int
    correct: int
    accuracy: float
    """From 0 to 1. An unanswered problem counts as wrong."""
    interval: Interval
    """Wilson's, at 95%."""
    baselines: dict[str, float]
    unanswered: int
    flagged: int
    items: list[Item]


def score_solver(solver: Solver[Problem], dataset: Dataset[Problem], *, names: tuple[str, str]) -> Evaluation:
    """`names` are the solver's and the data set's."""
    predictions = solver.solve(dataset.problems)
    items = [
        Item(problem.id, p.choice, answer, p.choice == answer, p.confidence, p.scores, p.evidence, p.flags)
        for problem, answer, p in zip(dataset.problems, dataset.answers, predictions, strict=True)
    ]
    correct = sum(item.correct for item in items)
    return Evaluation(
        *names,
        total=len(items),
        correct=correct,
        accuracy=correct / len(items),
        interval=wilson_interval(correct, len(items)),
        baselines={
            "chance": fmean(1 / len(problem.choices) for problem in dataset.problems),
            "always_first": dataset.answers.count(0) / len(items),
        },
        unanswered=sum(item.prediction is None for item in items),
        flagged=sum(bool(item.flags) for item in items),
        items=items,
    )
