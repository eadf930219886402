"""The graph with no set-up: facts as Parquet files, and a ladybug database as their cache."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import ladybug
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.errors import KeeError
from kee.graph.embedded_file import (
    EMPTY_TABLE,
    LAYOUT_VERSION,
    SHARED_TABLE,
    build_file,
    close_file,
    open_file,
)
from kee.graph.embedded_links import EmbeddedLinks, write_links
from kee.graph.fact_files import FactRecord, read_fact_record, read_facts, write_facts
from kee.graph.links import Links
from kee.graph.results import EMPTY
from kee.graph.schema import checked_facts, literal, quoted, with_kb
from kee.graph.store import QUOTED, READ_ONLY, GraphStore, Rows
from kee.progress import Progress
from kee.storage import locked, replacing

Opened = TypeVar("Opened")
DATABASE, LINKS = "lbug", "links"
_BUILDERS = {DATABASE: build_file, LINKS: write_links}
_UNREADABLE = (RuntimeError, OSError, pa.ArrowException)
_NAME = r"(?:\w+|(?:`[^`]*`)+)"
_TYPED_EDGE = re.compile(rf"{QUOTED}|(-\s*\[\s*\w*\s*:)\s*({_NAME}(?:\s*\|\s*:?{_NAME})*)(\s*])?")
# A read-only database still lets COPY, EXPORT and INSTALL write files.
_ONE_READ = re.compile(r"\s*(match|optional|unwind|with|return|call|load\s+from|explain)\b[^;]*[;\s]*", re.I)


class EmbeddedStore(GraphStore):
    engine = "embedded"

    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress

    def origins(self) -> dict[str, dict[str, Any]]:
        return {kb: dict(record.origin) for kb, record in self._records.items()}

    def replace(self, kb: str, facts: pa.Table, origin: Mapping[str, Any]) -> None:
        with self._changing():
            others = self._read_records(without=kb)
            facts = checked_facts(facts, (name for other in others.values() for name in other.relations))
            record = FactRecord(origin, pc.unique(facts["relation"]).to_pylist(), len(facts))
            # The facts are renamed last, so a cache that they need is always there before them.
            with replacing(self._fact_file(kb)) as draft:
                write_facts(draft, facts, record)
                self._build({**others, kb: record}, {kb: facts}, DATABASE)

    def remove(self, kb: str) -> int:
        with self._changing():
            others, path = self._read_records(without=kb), self._fact_file(kb)
            removed = read_fact_record(path).facts if path.exists() else 0
            if others:
                self._build(others, {}, DATABASE)
            path.unlink(missing_ok=True)
            return removed

    def facts(self, kb: str) -> pa.Table:
        return read_facts(self._fact_file(kb))

    def query(self, cypher: str) -> list[dict[str, Any]]:
        with self._execute(cypher, {}) as result:
            columns = result.get_column_names()
            return [dict(zip(columns, map(_plain, row), strict=True)) for row in result]

    def links(self, kbs: Sequence[str] | None) -> Links:
        return self._open_cache(LINKS, lambda path: EmbeddedLinks(path, kbs))

    def close(self) -> None:
        for remembered in ("_records", "_tables", "_sharing"):
            self.__dict__.pop(remembered, None)
        if connection := self.__dict__.pop("_connection", None):
            close_file(connection)

    def _chosen(self, kbs: Sequence[str] | None) -> tuple[str, dict[str, Any]]:
        every = kbs is None or set(kbs) >= set(self._records)
        return "true" if every else "(edge.kb IN $kbs)", {"kbs": list(self._records if kbs is None else kbs)}

    def _table(self, cypher: str, parameters: dict[str, Any]) -> pa.Table:
        with self._execute(cypher, parameters) as result:
            return result.get_as_arrow(1 << 20)

    def _linked(self, words: pa.Array, first: Rows, second: Rows, kbs: Sequence[str] | None) -> Rows:
        listed = pa.table({"position": np.arange(len(words)), "word": words})
        known = self.run(self.own_query("word_numbers"), words=listed)
        numbers = np.full(len(words), -1, np.int64)  # which makes a pair that no edge has
        numbers[np.asarray(known["position"])] = known["number"]
        one, other = numbers[first], numbers[second]
        pairs = (np.minimum(one, other) << 32) + np.maximum(one, other)
        candidates = pa.table({"position": np.arange(len(pairs)), "pair": pairs})
        return np.asarray(
            self.run(self.own_query("linked_candidates"), kbs, candidates=candidates)["position"]
        )

    def _execute(self, cypher: str, parameters: dict[str, Any]) -> Any:
        if not _ONE_READ.fullmatch(re.sub(QUOTED, " ", cypher)):
            raise KeeError(f"This is not one query that starts with MATCH, WITH or RETURN. {READ_ONLY}")
        try:
            return self._connection.execute(_TYPED_EDGE.sub(self._existing_types, cypher), parameters)
        except RuntimeError as error:
            if "read-only" in str(error):
                raise KeeError(READ_ONLY) from None
            raise KeeError(f"The query failed. {error}") from None

    def _existing_types(self, match: re.Match[str]) -> str:
        """As on Neo4j, a relation that the graph lacks matches nothing, where ladybug would raise."""
        if not match[1]:
            return match[0]
        names = [name if name[0] == "`" else quoted(name) for name in re.findall(_NAME, match[2])]
        for relation in filter(None, (self._sharing.get(name.lower()) for name in names)):
            text = literal(relation)
            if len(names) > 1 or not match[3]:
                raise KeeError(
                    f"Here the embedded graph needs WHERE type(r) = {text}, not that relation's name."
                )
            return f"{match[1]}{SHARED_TABLE} {{relation: {text}}}]"
        tables = "|".join(name for name in names if name.lower() in self._tables)
        return match[1] + (tables or EMPTY_TABLE) + (match[3] or "")

    @cached_property
    def _sharing(self) -> dict[str, str]:
        """The relations that have no table of their own, by their quoted names."""
        relations = {quoted(name).lower(): name for each in self._records.values() for name in each.relations}
        return {key: name for key, name in relations.items() if key not in self._tables}

    @cached_property
    def _tables(self) -> set[str]:
        result: Any = self._connection.execute("CALL show_tables() WHERE type = 'REL' RETURN name")
        return {quoted(name).lower() for (name,) in result if name not in (SHARED_TABLE, EMPTY_TABLE)}

    @cached_property
    def _records(self) -> dict[str, FactRecord]:
        return self._read_records()

    @cached_property
    def _connection(self) -> ladybug.Connection:
        return self._open_cache(DATABASE, open_file)

    def _open_cache(self, kind: str, open_one: Callable[[Path], Opened]) -> Opened:
        # A cache may be missing, damaged, from another release, or just replaced by another process.
        with suppress(*_UNREADABLE):
            return open_one(self._cache_file(self._records, kind))
        with self._changing():
            records = self._read_records()
            if not records:
                raise KeeError(EMPTY)
            with suppress(*_UNREADABLE):
                return open_one(self._cache_file(records, kind))
            self._build(records, {}, kind)
            return open_one(self._cache_file(records, kind))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """One process at a time. Afterwards old caches go, with whatever a killed process left."""
        self.close()
        with locked(self._folder / "cache"):
            yield
            records = self._read_records()
            current = {self._cache_file(records, kind) for kind in _BUILDERS}
            for stale in {*self._folder.glob(".draft-*"), *self._folder.glob("cache/*")} - current:
                with suppress(PermissionError):  # Windows keeps a file that a reader has open
                    stale.unlink()

    def _build(self, records: Mapping[str, FactRecord], fresh: Mapping[str, pa.Table], kind: str) -> None:
        bases = {kb: fresh[kb] if kb in fresh else self.facts(kb) for kb in sorted(records)}
        with replacing(self._cache_file(records, kind)) as draft:
            try:
                _BUILDERS[kind](draft, with_kb(bases), self._progress)
            except RuntimeError as error:
                raise KeeError(f"Cannot build the graph in {self._folder}: {error}") from None

    def _read_records(self, without: str | None = None) -> dict[str, FactRecord]:
        records = {}
        for path in sorted(self._folder.glob("[!.]*.parquet")):
            with suppress(FileNotFoundError):  # removed by another process since it was listed
                if path.stem != without:
                    records[path.stem] = read_fact_record(path)
        return records

    def _fact_file(self, kb: str) -> Path:
        return self._folder / f"{kb}.parquet"

    def _cache_file(self, records: Mapping[str, FactRecord], kind: str) -> Path:
        generations = sorted((kb, record.generation) for kb, record in records.items())
        key = hashlib.sha256(repr((LAYOUT_VERSION, ladybug.__version__, generations)).encode())
        return self._folder / "cache" / f"{key.hexdigest()[:16]}.{kind}"


def _plain(value: Any) -> Any:
    """Nodes and edges become their properties, and a path the list of both, in order."""
    match value:
        case {"_NODES": list(nodes), "_RELS": list(edges)}:
            steps = [part for pair in zip(nodes, edges, strict=False) for part in pair]
            return _plain(edges if len(nodes) < len(edges) else [*steps, nodes[-1]])
        case {"_LABEL": label, **fields}:
            kept = {key: item for key, item in fields.items() if item is not None and str(key)[0] != "_"}
            return {"relation": label, **kept} if "_SRC" in fields else kept
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case Decimal():
            return int(value) if value == int(value) else float(value)
    return value
