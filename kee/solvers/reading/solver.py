"""A fitted reader as a solver."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import torch

from kee.problems import ChoiceProblem, Prediction
from kee.progress import Progress
from kee.solvers.device import cpu_threads
from kee.solvers.reading.background import Background
from kee.solvers.reading.lexicon import Dictionary, Lexicon, Question, rows_by_story
from kee.solvers.reading.paper import PaperSystem
from kee.solvers.reading.reader import Reader
from kee.solvers.reading.settings import PaperSettings, ReaderSettings
from kee.solvers.reading.system import System

if TYPE_CHECKING:
    from kee.graph.links import Links

# Words of questions and choices, and their pairs with the words of a story.
_ASKED_IN_BATCH, _PAIRS_IN_BATCH = 1200, 1_000_000


def make_system(name: str, background: Background, settings: PaperSettings) -> System[Any]:
    if isinstance(settings, ReaderSettings):
        return Reader(background, settings.hidden, settings.members)
    return PaperSystem(name, background, settings.hidden)


class ReadingSolver:
    def __init__(
        self, system: System[Any], dictionary: Dictionary, graph: "Links | None", progress: Progress
    ) -> None:
        self._system = system.eval().requires_grad_(False)
        self._dictionary, self._graph, self._progress = dictionary, graph, progress

    def solve(self, problems: Sequence[ChoiceProblem]) -> list[Prediction]:
        if not problems:
            return []
        lexicon = Lexicon(problems, self._dictionary, self._graph)
        prepared = self._system.prepare(lexicon, self._progress)
        predictions = {}
        # The products are too small for a second thread to pay.
        with torch.no_grad(), cpu_threads(1), self._progress.task("Answering", len(problems)) as advance:
            for rows in in_batches(lexicon.questions):
                scores, evidence = self._system.explained(prepared, rows)
                for row, shares, reasons in zip(rows, scores.exp().tolist(), evidence, strict=True):
                    question = lexicon.questions[row]
                    flags = () if lexicon.known[question.asked].any() else ("unknown words",)
                    predictions[row] = Prediction.from_scores(shares[: len(question.choices)], reasons, flags)
                advance(len(rows))
        return [predictions[row] for row in range(len(problems))]


def in_batches(questions: Sequence[Question]) -> Iterator[list[int]]:
    """Shortest stories first. A story's questions stay together, unless they alone overfill a batch."""
    batch: list[int] = []
    words = 0
    for rows in sorted(rows_by_story(questions), key=lambda rows: len(questions[rows[0]].story.words)):
        room = min(_ASKED_IN_BATCH, _PAIRS_IN_BATCH // len(questions[rows[0]].story.words))
        sizes = [len(questions[row].asked) for row in rows]
        for row, size, needed in zip(rows, sizes, [sum(sizes), *sizes[1:]], strict=True):
            if batch and words + needed > room:
                yield batch
                batch, words = [], 0
            batch.append(row)
            words += size
    yield batch
