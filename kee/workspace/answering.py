"""`kee answer`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING
from kee.problems import ChoiceProblem, Evidence
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import READING_SOLVERS, SolverSettings, check_solver
from kee.workspace.solving import SolvingStage


@dataclass(frozen=True)
class Answer:
    answer: int | None
    """An index into `choices`, from 0. None for a tie."""
    text: str | None
    confidence: float
    choices: tuple[str, ...]
    scores: tuple[float, ...]
    evidence: tuple[Evidence, ...]
    """What moved the score."""
    related: tuple[Evidence, ...]
    """What bears on the question, but was not shown to move the score."""
    flags: tuple[str, ...]
    solver: str


class AnsweringStage(SolvingStage):
    def answer(
        self,
        story: str | Path,
        question: str,
        choices: Sequence[str],
        solver: str = READING_SOLVERS[0],
        *,
        model: str = DEFAULT_MODEL,
        brief: bool = False,
        encoding: str = DEFAULT_ENCODING,
        **options: Any,
    ) -> Answer:
        """`story` is the text itself, or a `Path`. `options` are backbone, precision and device."""
        name = check_solver(solver, READING_SOLVERS, "answers questions")
        settings = SolverSettings.of(options)

        from kee.graph.paths import PathFinder
        from kee.resolution.inputs import whole_text
        from kee.solvers.story_evidence import with_related_edges, with_sentences

        problem = _problem(
            whole_text(story, encoding) if isinstance(story, Path) else story, question, choices
        )

        with self._solver(name, model, settings) as ready:
            (prediction,) = ready.solve([problem])
            if not brief:
                prediction = with_sentences(ready, problem, prediction)
        if not brief:
            with self._connect() as store:
                if store.origins():
                    prediction = with_related_edges(PathFinder(store), problem, prediction)
        return Answer(
            prediction.choice,
            None if prediction.choice is None else choices[prediction.choice],
            prediction.confidence,
            tuple(choices),
            prediction.scores,
            prediction.evidence,
            prediction.related,
            prediction.flags,
            name,
        )


def _problem(story: str, question: str, choices: Sequence[str]) -> ChoiceProblem:
    from kee.plain_text import plain

    story, question, *listed = map(plain, (story, question, *choices))
    for name, text in (("story", story), ("question", question), *(("choice", choice) for choice in listed)):
        if not text:
            raise KeeError(f"The {name} is empty. Give its text.")
    if len(listed) < 2:
        raise KeeError(f"The choices are {listed}. Give two or more, each with its own --choice.")
    if repeated := [choice for choice, uses in Counter(listed).items() if uses > 1]:
        raise KeeError(f"The choice {repeated[0]!r} is given twice. Give it once.")
    return ChoiceProblem("1", story, question, tuple(listed))
