"""What every reader of users' own knowledge ends with: terms and relations, each in one spelling."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from math import comb
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kee import limits
from kee.errors import KeeError
from kee.facts import ANTONYM, SYNONYM, Reading, make_facts, merge, relation_name, typed_terms

Triple = tuple[str, str, str]
_BATCH_FACTS = 50_000


class Group(NamedTuple):
    """Synonyms: each of `terms` with each of `others` or, where there are none, with one another."""

    place: str
    terms: Sequence[str]
    others: Sequence[str] | None = None

    @property
    def size(self) -> int:
        return comb(len(self.terms), 2) if self.others is None else len(self.terms) * len(self.others)


def synonym_facts(path: Path, groups: Sequence[Group]) -> Iterator[Triple]:
    """Pairs grow as the square of a group, so all are counted before any is made."""
    advice = "Split the groups, or tie each row's first term to the rest with --format headwords."
    for place, terms, others in groups:
        if others is None and len(terms) > limits.MAX_SYNONYMS:
            raise KeeError(
                f"{path}, {place}: {len(terms):,} synonyms are too many; "
                f"a group holds {limits.MAX_SYNONYMS:,}. {advice}"
            )
    if (size := sum(group.size for group in groups)) > limits.MAX_SYNONYM_PAIRS:
        raise KeeError(f"{path} makes {size:,} pairs; the limit is {limits.MAX_SYNONYM_PAIRS:,}. {advice}")
    for _, terms, others in groups:
        for one, other in combinations(terms, 2) if others is None else product(terms, others):
            yield one, SYNONYM, other


def reading_of(triples: Iterable[Triple], skipped: Counter[str], cased: bool) -> Reading:
    """`skipped` is read once `triples` is exhausted."""
    parts, rest = [make_facts([], [], [])], iter(triples)
    while batch := list(islice(rest, _BATCH_FACTS)):
        head, relation, tail = ([triple[place] for triple in batch] for place in range(3))
        parts.append(make_facts(head, relation, tail))
    return own_reading(pa.concat_tables(parts), skipped, cased)


def own_reading(facts: pa.Table, skipped: Counter[str], cased: bool) -> Reading:
    relations = facts["relation"].combine_chunks().dictionary_encode()
    spellings: dict[str, str] = {}
    names = map(relation_name, relations.dictionary.to_pylist())
    names_once = pa.array([spellings.setdefault(name.casefold(), name) for name in names], pa.string())
    head, tail = (_spelled(facts[end], cased) for end in ("head", "tail"))
    facts = make_facts(head, names_once.take(relations.indices), tail, weight=facts["weight"])
    named = pc.and_(
        pc.and_(pc.not_equal(head, ""), pc.not_equal(tail, "")), pc.not_equal(facts["relation"], "")
    )
    # A word as its own antonym is a mistake that `kee audit` should show, so it stays.
    kept = pc.and_(named, pc.or_(pc.not_equal(head, tail), pc.equal(facts["relation"], ANTONYM)))
    total, named_count = len(facts), pc.sum(named, min_count=0).as_py()
    facts = facts.filter(kept)
    dropped = Counter({"empty term": total - named_count, "same word at both ends": named_count - len(facts)})
    return merge(facts, skipped + dropped, keep_loops=True)


def _spelled(terms: pa.ChunkedArray, cased: bool) -> pa.Array:
    distinct = terms.combine_chunks().dictionary_encode()
    return typed_terms(distinct.dictionary, cased).take(distinct.indices)
