"""An experiment's scores as tables, in the layout of a paper: solvers down, knowledge across."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kee.evaluation.grid import VECTORS, Contrast, GridScore
from kee.evaluation.report.pages import short_name

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[list[str]]
    """The first is the header."""
    caption: str


@dataclass(frozen=True)
class Panel:
    """The scores of one data set, corpus and preset."""

    title: str
    scores: list[GridScore]

    @property
    def pairs(self) -> bool:
        return self.scores[0].solver == VECTORS

    def number(self, value: float, sign: str = "") -> str:
        return format(value, f"{sign}z.3f") if self.pairs else format(100 * value, f"{sign}z.1f")

    def table(self) -> Table:
        first, seeds = self.scores[0], sorted({len(score.by_seed) for score in self.scores})
        baselines = ", ".join(f"{k.replace('_', ' ')} {self.number(v)}" for k, v in first.baselines.items())
        caption = (
            f"{'Spearman correlation' if self.pairs else 'Accuracy in percent'} on {first.items:,} items: "
            + (
                f"mean ± deviation over {' or '.join(map(str, seeds))} seeds."
                if seeds[-1] > 1
                else "one seed."
            )
            + " In brackets, the published figure." * any(s.published is not None for s in self.scores)
            + f" Baselines: {baselines}." * bool(baselines)
        )
        return Table(self.title, self._rows(self._cell), caption)

    def differences(self) -> Iterator[Table]:
        for against in dict.fromkeys(one.against for score in self.scores for one in score.contrasts):
            rows = self._rows(lambda score, against=against: self._difference(score, against))  # type: ignore[misc]
            columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
            yield Table(
                f"{self.title}, minus {against}",
                [list(row) for row in zip(*columns, strict=True)],
                "Paired differences with 95% intervals over seeds and items. "
                f"* marks p < {SIGNIFICANT} after Holm's correction.",
            )

    def worded(self, contrast: Contrast) -> str:
        low, high = (self.number(end, "+") for end in contrast.interval)
        return f"{self.number(contrast.difference, '+')} ({low} to {high})" + "*" * (
            contrast.p_holm < SIGNIFICANT
        )

    def _difference(self, score: GridScore, against: str) -> str:
        return next((self.worded(one) for one in score.contrasts if one.against == against), "")

    def _cell(self, score: GridScore) -> str:
        deviation = "" if score.deviation is None else f" ± {self.number(score.deviation)}"
        published = "" if score.published is None else f" ({self.number(score.published)})"
        return self.number(score.mean) + deviation + published

    def _rows(self, cell: Callable[[GridScore], str]) -> list[list[str]]:
        cells = {(score.solver, score.knowledge): cell(score) for score in self.scores}
        solvers, names = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
        body = ([solver, *(cells.get((solver, name), "") for name in names)] for solver in solvers)
        return [["solver", *names], *body]


def panels(scores: Sequence[GridScore]) -> list[Panel]:
    groups = defaultdict(list)
    for score in scores:
        groups[score.table].append(score)
    several = len({preset for _, _, preset in groups}) > 1
    return [
        Panel(f"{short_name(dataset)}: {corpus}" + f", {preset} preset" * several, own)
        for (dataset, corpus, preset), own in groups.items()
    ]
