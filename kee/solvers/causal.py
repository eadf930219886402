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
from kee.solvers.causal_words import Values, WordPairs
from kee.solvers.content_words import content_words, is_negated

# A word of this rank counts half, and commoner ones less.
_HALF_RANK = 1000
# Each batch reads the corpus once. This many pairs are those of about 100,000 of COPA's problems.
_PAIRS_IN_BATCH = 2_000_000

_Sides = list[tuple[list[str], list[str]]]
"""For each choice of a problem, its cause words and its effect words."""


class Scored(NamedTuple):
    values: Values
    cite: Callable[[int], str]
    """Why one pair has its value."""


class Signal(NamedTuple):
    source: str
    weight: float
    score: Callable[[WordPairs], Scored]
    """A value must depend on its two words alone, or an answer would depend on the other problems."""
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
        for batch in self._batches(problems):
            words = sorted({word for _, sides in batch for both in sides for side in both for word in side})
            index = {word: row for row, word in enumerate(words)}
            rarity = np.array([1 / (1 + _HALF_RANK / ranks[word]) for word in words])
            keys = [[_keys(index, *both) for both in sides] for _, sides in batch]
            pairs = WordPairs(
                words, np.unique(np.concatenate([each.ravel() for own in keys for each in own]))
            )
            scored = [(signal, signal.score(pairs)) for signal in self.signals.values() if len(pairs.keys)]
            for (problem, _), own in zip(batch, keys, strict=True):
                predictions.append(_predict(problem, own, pairs, rarity, scored))
        return predictions

    def _commonest_first(self, word: str) -> tuple[float, str]:
        return -self.known[word], word

    def _batches(self, problems: Sequence[ChoiceProblem]) -> Iterator[list[tuple[ChoiceProblem, _Sides]]]:
        batch, pairs = list[tuple[ChoiceProblem, _Sides]](), 0
        for number, problem in enumerate(problems, 1):
            batch.append((problem, sides := self._sides(problem)))
            pairs += sum(len(causes) * len(effects) for causes, effects in sides)
            if pairs >= _PAIRS_IN_BATCH or number == len(problems):
                yield batch
                batch, pairs = [], 0

    def _sides(self, problem: ChoiceProblem) -> _Sides:
        """A word in both names who the story is about, and a word in every choice cannot tell them apart."""
        if problem.kind not in ("cause", "effect"):
            raise KeeError(f"Problem {problem.id} asks for neither cause nor effect. Give COPA items.")
        premise, *choices = map(self._words, (problem.story, *problem.choices))
        if len(premise.union(*choices)) > MAX_CAUSAL_WORDS:
            raise KeeError(f"Problem {problem.id} has over {MAX_CAUSAL_WORDS:,} different words. Shorten it.")
        common = set.intersection(*choices)
        if not all(choice - common - premise for choice in choices):
            common = set()
        sides = [(sorted(premise - own or premise), sorted(own - common - premise)) for own in choices]
        return [(own, told) for told, own in sides] if problem.kind == "cause" else sides

    def _words(self, text: str) -> set[str]:
        return {word for word in content_words(text, self.known) if word in self.known}


def _keys(index: Mapping[str, int], *sides: list[str]) -> NDArray[np.int64]:
    """(cause words, effect words)"""
    causes, effects = (np.array([index[word] for word in side], np.int64) for side in sides)
    return causes[:, None] * len(index) + effects


def _predict(
    problem: ChoiceProblem,
    keys: Sequence[NDArray[np.int64]],
    pairs: WordPairs,
    rarity: NDArray[np.float64],
    signals: Sequence[tuple[Signal, Scored]],
) -> Prediction:
    scores, evidence = np.zeros(len(problem.choices)), []
    for choice, own in enumerate(keys):
        if not own.size:
            continue
        causes, effects = np.divmod(own.ravel(), len(rarity))
        shares, places = rarity[causes] * rarity[effects], pairs.keys.searchsorted(own.ravel())
        opposed = is_negated(problem.story) != is_negated(problem.choices[choice])
        for signal, scored in signals:
            turned = opposed and signal.negatable
            votes = (-1 if turned else 1) * signal.weight * shares / shares.sum() * scored.values[places]
            scores[choice] += votes.sum()
            if vote := float(votes[strongest := np.abs(votes).argmax()]):
                text = scored.cite(int(places[strongest])) + ", but one side is negated" * turned
                evidence.append(Evidence(signal.source, text, choice, vote))
    evidence.sort(key=lambda found: -abs(found.weight))
    return Prediction.from_scores(softmax(scores), evidence)
