"""A solver's score on a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from kee.evaluation.breakdowns import F1, Bin, Rate, Twins, by_name, by_value, f1_scores, twins_right
from kee.evaluation.statistics import Difference, Interval
from kee.problems import ChoiceProblem, Dataset, Evidence, Prediction, Problem


@dataclass(frozen=True)
class Item:
    id: str
    prediction: int | None
    answer: int | None
    correct: bool
    confidence: float
    scores: tuple[float, ...]
    evidence: tuple[Evidence, ...]
    related: tuple[Evidence, ...]
    flags: tuple[str, ...]
    cause: str | None = None

    @classmethod
    def of(cls, id: str, said: Prediction, answer: int | None) -> "Item":
        given = said.confidence, said.scores, said.evidence, said.related, said.flags
        return cls(id, said.choice, answer, said.choice == answer, *given)

    @property
    def margin(self) -> float:
        second, best = sorted(self.scores)[-2:]
        return best - second


@dataclass(frozen=True)
class Comparison(Difference):
    """The evaluation's own score, less that of another solver or model on the same items."""

    solver: str | None
    model: str
    score: float
    gained: list[str]
    """The items that only the other got wrong."""
    lost: list[str]


@dataclass(frozen=True)
class Evaluation:
    solver: str
    model: str
    dataset: str
    total: int
    correct: int
    accuracy: float
    """From 0 to 1. No answer is wrong, unless no choice is right."""
    interval: Interval
    """Wilson's, at 95%."""
    baselines: dict[str, float]
    unanswered: int
    flagged: int
    twins: Twins | None
    f1: F1 | None
    by_confidence: list[Bin]
    """Of the answered items, as is `by_margin`."""
    by_margin: list[Bin]
    """For questions: by the best score less the second, which is ELiRF-UPV's confidence."""
    by_kind: dict[str, Rate]
    by_scenario: dict[str, Rate]
    items: list[Item]
    causes: dict[str, int] | None = None
    """Errors by cause. None where they were not looked for."""
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What must be said wherever the score is."""
    report: Path | None = None


def baselines(dataset: Dataset[Problem]) -> dict[str, float]:
    answers = zip(dataset.problems, dataset.answers, strict=True)
    return {
        "chance": fmean((answer is not None) / len(problem.choices) for problem, answer in answers),
        "always_first": dataset.answers.count(0) / len(dataset.answers),
    }


def score_predictions(
    predictions: Sequence[Prediction], dataset: Dataset[Problem], *, names: tuple[str, str, str]
) -> Evaluation:
    """`names` are the solver's, the model's and the data set's."""
    items = [
        Item.of(problem.id, said, answer)
        for problem, said, answer in zip(dataset.problems, predictions, dataset.answers, strict=True)
    ]
    marks = [item.correct for item in items]
    answered = [item for item in items if item.prediction is not None]
    questions = [problem for problem in dataset.problems if isinstance(problem, ChoiceProblem)]
    return Evaluation(
        *names,
        **vars(Rate.of(marks)),
        baselines=baselines(dataset),
        unanswered=len(items) - len(answered),
        flagged=sum(bool(item.flags) for item in items),
        twins=twins_right(dataset, marks),
        f1=f1_scores(dataset, [item.prediction for item in items]),
        by_confidence=by_value((item.confidence, item.correct) for item in answered),
        by_margin=by_value((item.margin, item.correct) for item in answered if questions),
        by_kind=by_name([question.kind for question in questions], marks) if questions else {},
        by_scenario=by_name([question.scenario for question in questions], marks) if questions else {},
        items=items,
    )
