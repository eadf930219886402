"""Problems as solvers see them, and what solvers say of them. Gold answers stay in the `Dataset`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from kee.errors import KeeError, check_text
from kee.limits import MAX_CHOICES, MAX_PROBLEM_CHARACTERS

# Scores this close differ by rounding alone, which would decide by the order of the choices.
_TIE = 1e-6


def _check(problem: str, texts: Sequence[str], choices: Sequence[str], kind: str) -> None:
    if len(choices) > MAX_CHOICES:
        raise KeeError(f"Problem {problem} has {len(choices):,} {kind}. Give at most {MAX_CHOICES:,}.")
    if len(choices) < 2 or not all(map(str.strip, choices)):
        raise KeeError(
            f"Problem {problem} has the {kind} {list(choices)!r:.200}. Give two or more, none empty."
        )
    whole = "".join([problem, *texts, *choices])
    if len(whole) > MAX_PROBLEM_CHARACTERS:
        raise KeeError(f"Problem {problem:.80} has over {MAX_PROBLEM_CHARACTERS:,} characters. Shorten it.")
    check_text(f"Problem {problem!a:.80}", whole)


@dataclass(frozen=True)
class PronounProblem:
    id: str
    text: str
    pronoun: str
    offset: int
    """Where the pronoun starts in `text`, in characters."""
    candidates: tuple[str, ...]
    spans: tuple[tuple[int, int], ...] = ()
    """Where each candidate starts and ends in `text`, if that is known."""
    priors: tuple[float, ...] = ()
    """For candidates found in raw text, each one's probability from its place and form alone.
    What they lack of 1 is the chance that none is right."""

    def __post_init__(self) -> None:
        _check(self.id, [self.text], self.candidates, "candidates")
        end = self.offset + len(self.pronoun)
        found = self.text[self.offset : end] if self.offset >= 0 else ""
        neighbours = self.text[self.offset - 1 : self.offset] + self.text[end : end + 1]
        if not found.strip() or found.lower() != self.pronoun.lower() or any(map(str.isalnum, neighbours)):
            words = re.finditer(rf"(?i)\b{re.escape(self.pronoun[:100])}\b", self.text)
            nearest = min(
                (word.start() for word in words), key=lambda at: abs(at - self.offset), default=None
            )
            hint = "The text lacks it" if nearest is None else f"The nearest is at {nearest}"
            raise KeeError(
                f"Problem {self.id}: offset {self.offset} is not on the word {self.pronoun!r:.40}. "
                f"{hint}; offsets count characters from 0."
            )

    @property
    def choices(self) -> tuple[str, ...]:
        return self.candidates


@dataclass(frozen=True)
class ChoiceProblem:
    id: str
    story: str
    question: str
    choices: tuple[str, ...]
    kind: str = ""
    """The data set's type of question, such as COPA's "cause" and "effect"."""
    scenario: str = ""
    """What the story is about, where the data set says."""

    def __post_init__(self) -> None:
        _check(self.id, [self.story, self.question, self.kind, self.scenario], self.choices, "choices")


Problem = TypeVar("Problem", PronounProblem, ChoiceProblem)
_Solved = TypeVar("_Solved", contravariant=True)


@dataclass(frozen=True)
class Dataset(Generic[Problem]):
    problems: list[Problem]
    answers: Sequence[int | None]
    """For each problem, the index of its right choice. None where no choice is right, as in GAP."""
    twins: Sequence[tuple[int, int]] = ()
    """Indexes of problems that differ in a word or two, which changes the answer."""

    def __post_init__(self) -> None:
        for problem, answer in zip(self.problems, self.answers, strict=True):
            if answer is not None and not 0 <= answer < len(problem.choices):
                raise KeeError(
                    f"Problem {problem.id} has the answer {answer}. "
                    f"Give an index from 0 to {len(problem.choices) - 1}."
                )


@dataclass(frozen=True)
class Evidence:
    source: str
    """Where it came from: "context" for a word, a knowledge base's name, or a part of the solver."""
    text: str
    choice: int
    """The choice that it speaks of."""
    weight: float
    """What it added to that choice's score."""


@dataclass(frozen=True)
class Prediction:
    choice: int | None
    """None where the solver cannot tell; `flags` then says why."""
    confidence: float
    scores: tuple[float, ...]
    """One for each choice, summing to 1."""
    evidence: tuple[Evidence, ...] = ()
    flags: tuple[str, ...] = ()
    related: tuple[Evidence, ...] = ()
    """Paths in the graph that bear on the problem, but did next to nothing to its scores."""

    @classmethod
    def from_scores(
        cls, scores: Sequence[float], evidence: Sequence[Evidence] = (), flags: Sequence[str] = ()
    ) -> "Prediction":
        """The best of `scores`, none negative, which are scaled to sum to 1. A tie chooses nothing."""
        total = math.fsum(scores)
        shares = tuple(float(score) / total if total > 0 else 1 / len(scores) for score in scores)
        second, best = sorted(shares)[-2:]
        if best - second > _TIE:
            return cls(shares.index(best), best, shares, tuple(evidence), tuple(flags))
        return cls(None, best, shares, tuple(evidence), (*flags, "tie"))


class Solver(Protocol[_Solved]):
    """`Solver[PronounProblem]` or `Solver[ChoiceProblem]`."""

    def solve(self, problems: Sequence[_Solved]) -> list[Prediction]:
        """One prediction for each problem, in order."""
