"""What one accuracy hides: twins, GAP's F1, and accuracy by confidence or by kind."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from kee.evaluation.statistics import Interval, wilson_interval
from kee.problems import Dataset, Problem, PronounProblem

BINS = 10
_GENDERS = {"masculine": ("he", "him", "his"), "feminine": ("she", "her", "hers")}


@dataclass(frozen=True)
class Rate:
    total: int
    correct: int
    accuracy: float
    interval: Interval

    @classmethod
    def of(cls, marks: Sequence[bool]) -> "Rate":
        return cls(len(marks), sum(marks), fmean(marks), wilson_interval(sum(marks), len(marks)))


@dataclass(frozen=True)
class Twins(Rate):
    """Counts pairs, and a pair is correct when both its problems are."""

    chance: float


@dataclass(frozen=True)
class Bin(Rate):
    low: float
    high: float
    mean: float
    """Of the values in it. A calibrated solver's accuracy equals its mean confidence."""


@dataclass(frozen=True)
class F1:
    """Over the decisions that a candidate is the antecedent, as GAP is scored."""

    f1: float
    precision: float
    recall: float
    masculine: float | None
    feminine: float | None
    bias: float | None
    """feminine / masculine"""


def twins_right(dataset: Dataset[Problem], marks: Sequence[bool]) -> Twins | None:
    if not dataset.twins:
        return None
    both = Rate.of([marks[one] and marks[other] for one, other in dataset.twins])
    sizes = [len(problem.choices) for problem in dataset.problems]
    return Twins(**vars(both), chance=fmean(1 / sizes[one] / sizes[other] for one, other in dataset.twins))


def by_value(values: Iterable[tuple[float, bool]]) -> list[Bin]:
    """In tenths from 0 to 1, without the empty ones."""
    bins = defaultdict(list)
    for value, right in values:
        bins[min(int(round(value * BINS, 9)), BINS - 1)].append((value, right))
    return [
        Bin(
            **vars(Rate.of([right for _, right in found])),
            low=number / BINS,
            high=(number + 1) / BINS,
            mean=fmean(value for value, _ in found),
        )
        for number, found in sorted(bins.items())
    ]


def by_name(names: Sequence[str], marks: Sequence[bool]) -> dict[str, Rate]:
    """The largest group first. Empty where the set names none."""
    groups = defaultdict(list)
    for name, right in zip(names, marks, strict=True):
        groups[name or "other"].append(right)
    ordered = sorted(groups, key=lambda name: (-len(groups[name]), name))
    return {name: Rate.of(groups[name]) for name in ordered if any(names)}


def f1_scores(dataset: Dataset[Problem], choices: Sequence[int | None]) -> F1 | None:
    """Only for sets in which no candidate may be right: elsewhere it says what accuracy does."""
    if None not in dataset.answers:
        return None
    decisions = list(zip(choices, dataset.answers, strict=True))
    pronouns = [one.pronoun.lower() if isinstance(one, PronounProblem) else "" for one in dataset.problems]
    masculine, feminine = (
        _f1(own)[0]
        if (own := [pair for pair, p in zip(decisions, pronouns, strict=True) if p in words])
        else None
        for words in _GENDERS.values()
    )
    bias = feminine / masculine if masculine and feminine is not None else None
    return F1(*_f1(decisions), masculine, feminine, bias)


def _f1(decisions: Sequence[tuple[int | None, int | None]]) -> tuple[float, float, float]:
    hits = sum(choice == answer for choice, answer in decisions if answer is not None)
    chosen, wanted = (sum(side is not None for side in sides) for sides in zip(*decisions, strict=True))
    return 2 * hits / max(1, chosen + wanted), hits / max(1, chosen), hits / max(1, wanted)
