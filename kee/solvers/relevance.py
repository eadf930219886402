"""Which parts of a story share rare words with a question."""

import math
from collections import Counter
from collections.abc import Sequence

from kee.solvers.content_words import content_words

_STEM = 4


class Relevance:
    def __init__(self, parts: Sequence[str]) -> None:
        self._parts = list(map(_stems, parts))
        self._uses = Counter(stem for part in self._parts for stem in part)

    def __call__(self, *queries: str) -> list[float]:
        """For each part, the summed inverse document frequency of the words that it shares."""
        wanted = _stems(" ".join(queries))
        rarity = {stem: math.log(len(self._parts) / self._uses[stem]) for stem in wanted if self._uses[stem]}
        return [math.fsum(rarity[stem] for stem in part & wanted) for part in self._parts]


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in content_words(text, {})}
