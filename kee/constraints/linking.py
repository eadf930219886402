"""Plain linked pairs, which is all that the published retrofitting methods know of a graph."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kee.constraint_pool import Sample
from kee.constraints.lexicon import Lexicon
from kee.constraints.queries import Source
from kee.constraints.screening import Absent, Fate, Pairs, apply_weights, screen, settle_conflicts
from kee.facts import is_negative


class Linking:
    def __init__(self, source: Source, hold_out: Pairs, weights: Mapping[str, float]) -> None:
        screening = self._screening = screen(*source.facts(), None, hold_out)
        factors = apply_weights(screening, weights)
        settle_conflicts(screening)
        screening.drop(screening.links.where(lambda kind: is_negative(kind.relation)), Fate.NO_WEIGHT)
        links, names = screening.usable(), screening.lexicon.words
        weight = links.weight * links.each(lambda kind: factors.get(kind.relation.lower(), 1.0))
        self.pairs = pa.table(
            {"head": names.take(links.head), "tail": names.take(links.tail), "weight": weight}
        )
        """By name, whatever the vocabulary."""

    def account(self, words: Sequence[str]) -> Sample:
        """No constraints: only what became of each fact in a model of `words`, for its audit."""
        screening, links = self._screening, self._screening.links
        rows = Lexicon(words, screening.lexicon.words).name_rows
        links = replace(links, head=rows[links.head], tail=rows[links.tail])
        inside = np.minimum(links.head, links.tail) >= 0
        found = replace(
            screening,
            links=links[inside],
            fates=screening.fates[inside],
            absent=Absent.of(screening.links[~inside], screening.lexicon.words),
            order_kbs=[],
        )
        return Sample(record=found.record(), extras={"facts": found.facts()})
