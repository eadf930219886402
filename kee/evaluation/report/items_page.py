"""The page of `kee evaluate --report`: the scores of one data set or several, and each item explained."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kee.evaluation.accuracy import Evaluation
from kee.evaluation.causes import MISLEADING_EDGE, NO_KNOWLEDGE, NOT_OBEYED, OUTVOTED, UNKNOWN_WORD
from kee.evaluation.comparison import Result
from kee.evaluation.explanation import Explanation
from kee.evaluation.report.pages import write_page

_MEANINGS = {
    UNKNOWN_WORD: "The model has no vector for a word that matters",
    NO_KNOWLEDGE: "No fact speaks for the right answer",
    NOT_OBEYED: "A fact does, but the vectors do not follow it",
    OUTVOTED: "A fact does, but other evidence weighed more",
    MISLEADING_EDGE: "The strongest fact points the wrong way",
}


@dataclass(frozen=True)
class Section:
    results: Sequence[Result]
    """The first is the one explained, and holds its comparisons with the others."""
    items: list[Explanation]

    @property
    def pairs(self) -> bool:
        return not isinstance(self.results[0], Evaluation)

    @property
    def labels(self) -> list[str]:
        """Of the results. Where all have one model, the solver alone tells them apart."""
        several = len({result.model for result in self.results}) > 1
        return [
            result.solver + f" · {result.model}" * several if isinstance(result, Evaluation) else result.model
            for result in self.results
        ]


def write_report(path: Path, sections: Sequence[Section], note: str = "") -> None:
    write_page(path, "items.html", sections=sections, note=note, meanings=_MEANINGS)
