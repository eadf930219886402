"""Which facts may be used, and why each of the others may not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.constraint_pool import Rows, among, unordered
from kee.constraints.lexicon import Lexicon, positions
from kee.constraints.links import IMPLIED, Kind, Links, Mask
from kee.constraints.queries import NEGATED_CAUSE
from kee.errors import KeeError
from kee.facts import ANTONYM, FORM_OF, KNOWN_RELATIONS, SYMMETRIC, SYNONYM, is_negative, relation_name

Pairs = Sequence[tuple[str, str]]

MOST_EXAMPLES = 20


class Fate(IntEnum):
    USED = 0
    SET_ASIDE = 1  # kept out of training, to measure what the vectors infer
    NOT_IN_VOCABULARY = 2
    SAME_WORD_AT_BOTH_ENDS = 3
    HELD_OUT = 4
    NEGATED_SIDE = 5
    NO_WEIGHT = 6
    PHRASE = 7
    NOT_SAMPLED = 8
    ITS_OWN_ANTONYM = 9
    SYNONYM_AND_ANTONYM = 10
    OUTRANKED_BY_YOUR_KNOWLEDGE = 11
    NEGATIVE_FACT_ON_THE_PAIR = 12

    @property
    def reason(self) -> str:
        return self.name.lower().replace("_", " ")


FIRST_CONFLICT = Fate.ITS_OWN_ANTONYM


class Absent(NamedTuple):
    """For each kind, its facts with an end outside the vocabulary: how many, and some of the user's own."""

    not_in_vocabulary: list[int]
    absent_examples: list[list[tuple[str, str]]]

    @classmethod
    def of(cls, links: Links, names: pa.Array) -> "Absent":
        """`links` are in order of kind, and their ends are places in `names`."""
        counts = np.bincount(links.kind, minlength=len(links.kinds))
        examples: list[list[tuple[str, str]]] = []
        for kind, start, count in zip(links.kinds, counts.cumsum() - counts, counts, strict=True):
            some = links[start : start + kind.own * min(count, MOST_EXAMPLES)]
            heads, tails = (names.take(end).to_pylist() for end in (some.head, some.tail))
            examples.append(list(zip(heads, tails, strict=True)))
        return cls(counts.tolist(), examples)


@dataclass(frozen=True, eq=False)
class Screening:
    lexicon: Lexicon
    links: Links
    """Every fact whose ends are both in the vocabulary, in an order that does not depend on the engine."""
    fates: NDArray[np.int8]
    absent: Absent
    held_out: NDArray[np.int64]
    """The keys of the pairs that no constraint may use."""
    orders: NDArray[np.int32]
    """(a, b, c, d, index into `order_kbs`) from rules files; -1 marks a word outside the vocabulary."""
    order_kbs: list[str]

    def drop(self, which: Mask, fate: Fate) -> None:
        self.fates[which & (self.fates == Fate.USED)] = fate

    def usable(self) -> Links:
        return self.links[self.fates == Fate.USED]

    def facts(self) -> NDArray[np.int32]:
        """(head, tail, kind, fate): with `record`, what a model keeps for its audit."""
        return np.stack(
            [self.links.head, self.links.tail, self.links.kind, self.fates], axis=1, dtype=np.int32
        )

    def record(self) -> dict[str, Any]:
        kinds = [list(kind) for kind in self.links.kinds]
        return {"kinds": kinds, **self.absent._asdict(), "order_kbs": self.order_kbs}


def screen(facts: pa.Table, orders: pa.Table, words: Sequence[str] | None, hold_out: Pairs) -> Screening:
    """Match facts to `words`, or with None to the graph's own names, and drop what no preset may use."""
    columns = [facts["head"], facts["tail"], *orders.columns[:4]]
    ends = _encoded(pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string()))
    lexicon = Lexicon(ends.dictionary.sort() if words is None else words, ends.dictionary)
    names, order_names = np.split(np.asarray(ends.indices), [2 * len(facts)])
    links = _distinct_links(facts, names.reshape(2, -1), lexicon)
    inside = np.maximum(links.head, links.tail) < len(lexicon)
    links, absent = (
        links[inside],
        Absent.of(links[~inside], pa.concat_arrays([lexicon.words, ends.dictionary])),
    )
    forms = facts.filter(pc.equal(facts["relation"], FORM_OF)).select(["head", "tail"])
    order_kbs = pc.unique(orders["kb"]).sort()
    order_rows = [*lexicon.name_rows[order_names].reshape(4, -1), positions(orders["kb"], order_kbs)]
    screening = Screening(
        lexicon,
        links,
        np.zeros(len(links), np.int8),
        absent,
        lexicon.kindred_pairs(hold_out, forms),
        np.unique(np.stack(order_rows, axis=1).astype(np.int32), axis=0),
        order_kbs.to_pylist(),
    )
    loop = links.head == links.tail
    screening.drop(loop & links.where(lambda kind: kind.relation == ANTONYM), Fate.ITS_OWN_ANTONYM)
    screening.drop(loop, Fate.SAME_WORD_AT_BOTH_ENDS)
    screening.drop(among(screening.held_out, links.head, links.tail), Fate.HELD_OUT)
    screening.drop(links.where(lambda kind: kind.relation == NEGATED_CAUSE), Fate.NEGATED_SIDE)
    screening.drop(~(links.weight > 0), Fate.NO_WEIGHT)
    return screening


def apply_weights(screening: Screening, weights: Mapping[str, float]) -> dict[str, float]:
    """Drop the relations that weigh nothing, and return each factor by its relation in lower case."""
    present = sorted({kind.relation for kind in screening.links.kinds})
    factors = {relation_name(name).lower(): weight for name, weight in weights.items()}
    for name in weights:
        if relation_name(name).lower() not in map(str.lower, (*present, *KNOWN_RELATIONS, *IMPLIED)):
            raise KeeError(f"There is no relation {name!r} to weigh. The graph has {', '.join(present)}.")
    screening.drop(
        screening.links.where(lambda kind: factors.get(kind.relation.lower()) == 0), Fate.NO_WEIGHT
    )
    return factors


def settle_conflicts(screening: Screening) -> None:
    """No pair is both pulled and pushed. The user's word is final; among equals, an opposite outranks
    a loose link, and a synonym and an antonym cancel."""
    links = screening.links
    negative = links.where(lambda kind: is_negative(kind.relation))
    contested = among(links[negative].keys(), links.head, links.tail)
    pairs = np.full(len(links), -1)
    pairs[contested] = np.unique(unordered(links.head, links.tail)[contested], return_inverse=True)[1]

    def on_pair_with(rivals: Mask) -> Mask:
        return contested & np.isin(pairs, pairs[rivals & contested & (screening.fates == Fate.USED)])

    own = links.where(lambda kind: kind.own)
    synonym = links.where(lambda kind: kind.relation == SYNONYM)
    antonym = links.where(lambda kind: kind.relation == ANTONYM)
    either = synonym | antonym
    muddled = on_pair_with(own & synonym) & on_pair_with(own & antonym)
    screening.drop(muddled & either, Fate.SYNONYM_AND_ANTONYM)
    outranked = np.where(negative, on_pair_with(own & ~negative), on_pair_with(own & negative))
    screening.drop(outranked & ~own, Fate.OUTRANKED_BY_YOUR_KNOWLEDGE)
    screening.drop(either & on_pair_with(synonym) & on_pair_with(antonym), Fate.SYNONYM_AND_ANTONYM)
    screening.drop(~negative & on_pair_with(negative), Fate.NEGATIVE_FACT_ON_THE_PAIR)


def _encoded(column: pa.ChunkedArray) -> Any:
    return column.combine_chunks().dictionary_encode()


def _distinct_links(facts: pa.Table, names: Rows, lexicon: Lexicon) -> Links:
    """WordNet gives a pair once for each sense: the heaviest stays."""
    kbs, relations = _encoded(facts["kb"]), _encoded(facts["relation"])
    width = len(relations.dictionary)
    codes = _encoded(pa.chunked_array([np.asarray(kbs.indices, np.int64) * width + relations.indices]))
    found = [
        Kind(kbs.dictionary[code // width].as_py(), relations.dictionary[code % width].as_py())
        for code in codes.dictionary.to_pylist()
    ]
    kinds = tuple(sorted(found))
    index = {kind: position for position, kind in enumerate(kinds)}
    kind = np.array([index[kind] for kind in found], np.int32)[codes.indices]
    # Names outside the vocabulary are numbered after it.
    outside = len(lexicon) + np.arange(len(lexicon.name_rows), dtype=np.int32)
    head, tail = np.where(lexicon.name_rows < 0, outside, lexicon.name_rows)[names]
    links = Links(head, tail, kind, np.nan_to_num(np.asarray(facts["weight"]), posinf=1.0), kinds)
    links = links.turned(links.where(lambda kind: kind.relation in SYMMETRIC) & (head > tail))
    pairs = links.head.astype(np.int64) << 32 | links.tail
    order = np.argsort(pairs)
    order = order[np.argsort(kind[order].astype(np.min_scalar_type(len(kinds))), kind="stable")]
    starts = np.flatnonzero(
        (np.diff(pairs[order], prepend=-1) != 0) | (np.diff(kind[order], prepend=-1) != 0)
    )
    weight = np.maximum.reduceat(links.weight[order], starts)
    links = links[order[starts]]
    links.weight[:] = weight
    return links
