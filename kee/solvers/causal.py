"""Which choice is likelier to be the cause, or the effect? Pairs of a cause word and an effect word vote."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from kee.errors import KeeError
from kee.limits import MAX_CAUSAL_WORDS
from kee.problems import ChoiceProblem, Evidence, Prediction
from kee.solvers.content_words import content_words, is_negated

# A word of this rank counts half, and commoner ones less.
_HALF_RANK = 1000


class Grid(NamedTuple):
    scores: NDArray[np.float64]
    """(cause words, effect words)"""
    cite: Callable[[int, int], str]
    """Why one cell has its score."""


class Signal(NamedTuple):
    source: str
    weight: float
    grid: Callable[[Sequence[str]], Grid]
    """A cell must depend on its two words alone, or an answer would depend on the other problems."""
    negatable: bool = False
    """Whether a "not" in one of the two sentences turns it round."""


@dataclass(frozen=True)
class PairSolver:
    known: Mapping[str, float]
    """Words that may be dictionary forms, with how common each is."""
    signals: Mapping[str, Signal]

    def solve(self, problems: Sequence[ChoiceProblem]) -> list[Prediction]:
        ranks = {word: rank for rank, word in enumerate(sorted(self.known, key=self._commonest_first), 1)}
        predictions = []
        for batch, words in self._batches(problems):
            index = {word: row for row, word in enumerate(words)}
            rarity = np.array([1 / (1 + _HALF_RANK / ranks[word]) for word in words])
            grids = [(signal, signal.grid(words)) for signal in self.signals.values() if words]
            predictions += [self._predict(problem, index, rarity, grids) for problem in batch]
        return predictions

    def _commonest_first(self, word: str) -> tuple[float, str]:
        return -self.known[word], word

    def _batches(self, problems: Sequence[ChoiceProblem]) -> Iterator[tuple[list[ChoiceProblem], list[str]]]:
        batch: list[ChoiceProblem] = []
        words: set[str] = set()
        for problem in problems:
            own = self._words(" ".join((problem.story, *problem.choices)))
            if problem.kind not in ("cause", "effect"):
                raise KeeError(f"Problem {problem.id} asks for neither cause nor effect. Give COPA items.")
            if len(own) > MAX_CAUSAL_WORDS:
                raise KeeError(
                    f"Problem {problem.id} has over {MAX_CAUSAL_WORDS:,} different words. Shorten it."
                )
            if len(words) + len(own - words) > MAX_CAUSAL_WORDS:
                yield batch, sorted(words)
                batch, words = [], set()
            batch.append(problem)
            words |= own
        yield batch, sorted(words)

    def _words(self, text: str) -> set[str]:
        return {word for word in content_words(text, self.known) if word in self.known}

    def _predict(
        self,
        problem: ChoiceProblem,
        index: Mapping[str, int],
        rarity: NDArray[np.float64],
        grids: Sequence[tuple[Signal, Grid]],
    ) -> Prediction:
        scores, evidence = np.zeros(len(problem.choices)), []
        for choice, (premise, alternative) in enumerate(self._telling_words(problem)):
            sides = (alternative, premise) if problem.kind == "cause" else (premise, alternative)
            if not all(sides):
                continue
            cause, effect = ([index[word] for word in sorted(side)] for side in sides)
            shares = np.outer(rarity[cause] / rarity[cause].sum(), rarity[effect] / rarity[effect].sum())
            opposed = is_negated(problem.story) != is_negated(problem.choices[choice])
            for signal, grid in grids:
                turned = opposed and signal.negatable
                votes = (-1 if turned else 1) * signal.weight * shares * grid.scores[np.ix_(cause, effect)]
                scores[choice] += votes.sum()
                row, column = np.unravel_index(np.abs(votes).argmax(), votes.shape)
                if vote := float(votes[row, column]):
                    text = grid.cite(cause[row], effect[column]) + ", but one side is negated" * turned
                    evidence.append(Evidence(signal.source, text, choice, vote))
        evidence.sort(key=lambda found: -abs(found.weight))
        return Prediction.from_scores(softmax(scores), evidence)

    def _telling_words(self, problem: ChoiceProblem) -> list[tuple[set[str], set[str]]]:
        """For each choice, the words of the premise and its own.

        A word in both names who the story is about, and a word in every choice cannot tell them apart.
        """
        premise, *choices = map(self._words, (problem.story, *problem.choices))
        common = set.intersection(*choices)
        if not all(choice - common - premise for choice in choices):
            common = set()
        return [(premise - choice or premise, choice - common - premise) for choice in choices]
