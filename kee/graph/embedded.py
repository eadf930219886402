"""The graph with no set-up: facts as Parquet files, and a ladybug database as their cache."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.errors import KeeError
from kee.graph.embedded_caches import CACHES, DATABASE, LINKS, UNREADABLE, Cache, Caches
from kee.graph.embedded_dialect import Reader
from kee.graph.embedded_file import close_file, open_file
from kee.graph.embedded_links import EmbeddedLinks
from kee.graph.embedded_process import QueryProcess
from kee.graph.fact_files import FactRecord, read_fact_record, read_facts, write_facts
from kee.graph.quoting import QUOTED, literal
from kee.graph.results import EMPTY
from kee.graph.schema import checked_facts
from kee.graph.store import GraphStore, Rows
from kee.progress import Progress
from kee.records import DamagedError
from kee.storage import locked, remove, replacing

Opened = TypeVar("Opened")


class EmbeddedStore(GraphStore):
    engine = "embedded"

    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._caches = Caches(folder / "cache", lambda kb: read_facts(_fact_file(folder, kb)), progress)

    def state(self) -> object:
        return {kb: record.generation for kb, record in self._read_records().items()}

    def origins(self) -> dict[str, dict[str, Any]]:
        return {kb: dict(record.origin) for kb, record in self._records.items()}

    def replace(self, kb: str, facts: pa.Table, origin: Mapping[str, Any]) -> None:
        with self._changing():
            others = self._read_records(without=kb)
            facts = checked_facts(facts, (name for other in others.values() for name in other.relations))
            record = FactRecord(origin, pc.unique(facts["relation"]).to_pylist(), len(facts))
            # The facts are renamed last, so a cache that they need is always there before them.
            with replacing(_fact_file(self._folder, kb)) as draft:
                write_facts(draft, facts, record)
                for cache in CACHES:
                    self._caches.add(cache, others, kb, record, facts)

    def remove(self, kb: str) -> int:
        with self._changing():
            path, removed = _fact_file(self._folder, kb), 0
            with suppress(DamagedError, FileNotFoundError):
                removed = read_fact_record(path).facts
            remove(path)
            self._caches.prune(self._records)
            with suppress(KeeError):  # removing is how room is made, so on a full disk the caches can wait
                for cache in CACHES if self._records else ():
                    self._caches.whole(cache, self._records)
            return removed

    def facts(self, kb: str) -> pa.Table:
        return read_facts(_fact_file(self._folder, kb))

    def query(self, cypher: str) -> list[dict[str, Any]]:
        columns, rows = self._guarded().rows(cypher)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def run_rule(self, cypher: str, kbs: Sequence[str] | None) -> pa.Table:
        cypher, choice = self._choosing(cypher, kbs, {})
        names = f"[{', '.join(map(literal, choice['kbs']))}]"
        cypher = re.sub(rf"{QUOTED}|(\$kbs\b)", lambda match: names if match[1] else match[0], cypher)
        columns, rows = self._guarded().rows(cypher)
        return pa.table({name: [row[place] for row in rows] for place, name in enumerate(columns)})

    def counts(self) -> Counter[tuple[str, str]]:
        return self.links(None).counts()

    def links(self, kbs: Sequence[str] | None) -> EmbeddedLinks:
        return self._open_cache(LINKS, lambda path: EmbeddedLinks(path, kbs))

    def close(self) -> None:
        self.__dict__.pop("_records", None)
        if reader := self.__dict__.pop("_reader", None):
            close_file(reader.connection)
        if process := self.__dict__.pop("_process", None):
            process.close()

    def _chosen(self, kbs: Sequence[str] | None) -> tuple[str, dict[str, Any]]:
        every = kbs is None or set(kbs) >= set(self._records)
        return "true" if every else "(edge.kb IN $kbs)", {"kbs": list(self._records if kbs is None else kbs)}

    def _table(self, cypher: str, parameters: dict[str, Any]) -> pa.Table:
        with self._reader.execute(cypher, parameters) as result:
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

    @cached_property
    def _records(self) -> dict[str, FactRecord]:
        return self._read_records()

    @cached_property
    def _reader(self) -> Reader:
        return self._open_cache(DATABASE, lambda path: Reader(open_file(path), self._relations()))

    @cached_property
    def _process(self) -> QueryProcess:
        process = QueryProcess()
        return self._open_cache(DATABASE, lambda path: process.open(path, self._relations()))

    def _guarded(self) -> QueryProcess:
        if not self._process.alive:  # the last query passed a limit, or was interrupted
            del self._process
        return self._process

    def _relations(self) -> list[str]:
        return [name for record in self._records.values() for name in record.relations]

    def _open_cache(self, cache: Cache, open_one: Callable[[Path], Opened]) -> Opened:
        # A cache may be missing, damaged, from another release, or just replaced by another process.
        if self._records:
            with suppress(*UNREADABLE):
                return open_one(self._caches.checked(cache, self._records))
            try:
                return self._open_rebuilt(cache, open_one)
            except KeeError:  # the workspace is read-only, or its disk is full
                self._caches.move_to_scratch()
                return self._open_rebuilt(cache, open_one)
        raise KeeError(EMPTY)

    def _open_rebuilt(self, cache: Cache, open_one: Callable[[Path], Opened]) -> Opened:
        with self._changing():
            if not self._records:
                raise KeeError(EMPTY)
            try:
                return open_one(self._caches.whole(cache, self._records))
            except RuntimeError as error:
                raise KeeError(f"Cannot open the graph in {self._folder}: {error}") from None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """One process at a time. Afterwards old caches go, with whatever a killed process left."""
        self.close()
        with locked(self._caches.folder, self._progress):
            yield
            self._caches.prune(self._read_records())

    def _read_records(self, without: str | None = None) -> dict[str, FactRecord]:
        records = {}
        for path in sorted(self._folder.glob("[!.]*.parquet")):
            with suppress(FileNotFoundError):  # removed by another process since it was listed
                if path.stem != without:
                    records[path.stem] = read_fact_record(path)
        return records


def _fact_file(folder: Path, kb: str) -> Path:
    return folder / f"{kb}.parquet"
