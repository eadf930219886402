"""What the paper's solvers share: they judge a candidate by its context and the pronoun's."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from kee.problems import Evidence, Prediction, PronounProblem
from kee.solvers.fofe import Contexts
from kee.solvers.mentions import Mentions, find_mentions
from kee.vectors import Floats, Vectors

_EVIDENCE_WORDS = 3


class ContextSolver(ABC):
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    @abstractmethod
    def weigh(self, pronoun: Floats, candidates: Floats) -> tuple[Floats, Floats]:
        """From features, (2 * dim) and (candidates, 2 * dim): shares that sum to 1, and for each
        candidate the direction in which its features raise its score."""

    def solve(self, problems: Sequence[PronounProblem]) -> list[Prediction]:
        located = [find_mentions(problem) for problem in problems]
        contexts = Contexts(self.vectors, (mentions.words for mentions in located))
        return [
            self._predict(problem, mentions, contexts, start)
            for problem, mentions, start in zip(problems, located, contexts.starts, strict=True)
        ]

    def _predict(
        self, problem: PronounProblem, mentions: Mentions, contexts: Contexts, start: int
    ) -> Prediction:
        found = {choice: span for choice, span in enumerate(mentions.candidates) if span}
        flags = [f"not in the text: {name}" for i, name in enumerate(problem.candidates) if i not in found]
        spans = np.array([mentions.pronoun, *found.values()]) + start
        features = contexts.features(spans)
        if not features[0].any():
            flags.append("no known word around the pronoun")
        if len(found) < 2 or not features[0].any():
            even = 1 / len(problem.candidates)
            return Prediction(None, even, (even,) * len(problem.candidates), flags=tuple(flags))
        shares, directions = self.weigh(features[0], features[1:])
        scores = np.zeros(len(problem.candidates))
        scores[list(found)] = shares
        best = int(shares.argmax())
        parts = contexts.contributions(spans[1 + best], directions[best])
        evidence = [
            Evidence("context", word, list(found)[best], parts[word])
            for word in sorted(parts, key=parts.__getitem__, reverse=True)[:_EVIDENCE_WORDS]
            if parts[word] > 0
        ]
        return Prediction.from_scores(scores.tolist(), evidence, flags)
