"""What the graph says, as tables of names. Every constraint starts here."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.cypher import load_query
from kee.errors import KeeError
from kee.facts import CAUSES, RELATED_TO, normalised, relation_name
from kee.files import read_text
from kee.graph.settings import PUBLIC_BASES
from kee.graph.store import GraphStore
from kee.typed_code import plain_cypher

MANUAL = "manual"
NEGATED_CAUSE = "NegatedCause"
ORDER = "Order"
"""The relation under which the inequalities of a rules file are reported."""

Answers = dict[tuple[str, ...], pa.Table]

_TEXT = pa.string()
_LINK = pa.schema({"head": _TEXT, "relation": _TEXT, "tail": _TEXT, "kb": _TEXT, "weight": pa.float64()})
_ORDER = pa.schema({"a": _TEXT, "b": _TEXT, "c": _TEXT, "d": _TEXT, "kb": _TEXT})
_COLUMNS = {
    "word_links": _LINK,
    "causes": _LINK,
    "synonyms": _LINK,
    "synset_links": _LINK,
    "categories": pa.schema({"word": _TEXT, "category": _TEXT, "weight": pa.float64()}),
    "two_steps_up": pa.schema({"head": _TEXT, "tail": _TEXT}),
    "parts_of_speech": pa.schema({"word": _TEXT, "synset": _TEXT}),
}


@dataclass(frozen=True)
class Source:
    """The chosen knowledge bases of an open graph, and the user's rules files."""

    store: GraphStore
    kbs: Sequence[str]
    rules: Sequence[Path]
    encoding: str
    answers: Answers | None = None
    """Where to remember what the queries return, for many trainings on a graph that does not change."""

    def ask(self, query: str, kbs: Sequence[str] | None = None) -> pa.Table:
        kbs = self.kbs if kbs is None else kbs
        if not kbs:
            return _COLUMNS[query].empty_table()
        answers, key = {} if self.answers is None else self.answers, (query, *kbs)
        if key not in answers:
            answers[key] = self.store.run(load_query(f"constraints/{query}"), kbs).cast(_COLUMNS[query])
        return answers[key]

    def facts(self, own_only: bool = False) -> tuple[pa.Table, pa.Table]:
        """Linked pairs (head, relation, tail, kb, weight), and inequalities given whole (a, b, c, d, kb)."""
        kbs = [kb for kb in self.kbs if not (own_only and kb in PUBLIC_BASES)]
        direct = self.ask("word_links", kbs).filter(pc.field("relation") != CAUSES)
        filled = [*direct.columns[:3], direct["kb"].fill_null(MANUAL), direct["weight"].fill_null(1.0)]
        tables = [pa.table(filled, schema=_LINK)]
        tables += [self.ask(query, kbs) for query in ("causes", "synonyms", "synset_links")]
        tables += [_ORDER.empty_table(), *map(self._run_rule, self.rules)]
        links, orders = ([table for table in tables if table.schema == kind] for kind in (_LINK, _ORDER))
        return pa.concat_tables(links), pa.concat_tables(orders)

    def own_phrases(self) -> list[str]:
        links, orders = self.facts(own_only=True)
        columns = [links["head"], links["tail"], *orders.columns[:4]]
        phrases = (pc.unique(names.filter(pc.match_substring(names, " "))).to_pylist() for names in columns)
        return sorted(set().union(*phrases))

    def digest(self) -> str:
        """A hash of all that the queries return, whatever the order of their rows."""
        digest = hashlib.sha256()
        for table in (*self.facts(), self.ask("categories"), self.ask("parts_of_speech")):
            rows = np.zeros(len(table), np.uint64)
            for column in table.columns:
                values = column.combine_chunks().dictionary_encode()
                digest.update(repr(values.dictionary.sort().to_pylist()).encode())
                rows += pc.rank(values.dictionary).to_numpy()[values.indices]
                rows = (rows ^ rows >> 29) * np.uint64(0xBF58476D1CE4E5B9)
            digest.update(np.sort(rows).tobytes())
        return digest.hexdigest()

    def _run_rule(self, path: Path) -> pa.Table:
        text = plain_cypher(read_text(path, self.encoding))
        if not text.strip():
            raise KeeError(f"{path} is empty. Write a query in it that returns head and tail.")
        try:
            found = self.store.run_rule(text, self.kbs or None)
        except (KeeError, pa.ArrowException) as error:
            raise KeeError(f"In {path}: {error}") from None
        given = dict(zip(map(str.lower, found.column_names), found.columns, strict=True))
        schema = _ORDER if given.keys() >= set("abcd") else _LINK
        ends = list("abcd") if schema is _ORDER else ["head", "tail"]
        columns = {"relation": RELATED_TO, "weight": 1.0, **given, "kb": path.name}
        try:
            table = pa.table(
                [_column(columns[entry.name], entry.type, len(found)) for entry in schema], schema=schema
            )
        except (KeyError, pa.ArrowException):
            raise KeeError(
                f"{path} returns {', '.join(found.column_names)}. A rule returns the names of words as head "
                "and tail (and may add a relation and a numeric weight), or as a, b, c and d."
            ) from None
        table = table.drop_null()
        mended = {name: normalised(table[name], cased=True) for name in ends}
        if schema is _LINK:
            relations = table["relation"].combine_chunks().dictionary_encode()
            names = pa.array(map(relation_name, relations.dictionary.to_pylist()), _TEXT)
            mended["relation"] = names.take(relations.indices)
        return pa.table([mended.get(name, table[name]) for name in schema.names], schema=schema)


def _column(values: "str | float | pa.ChunkedArray", kind: pa.DataType, length: int) -> pa.Array:
    return pa.repeat(values, length) if isinstance(values, str | float) else values.cast(kind)
