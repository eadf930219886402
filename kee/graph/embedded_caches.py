"""The files that the embedded graph is read from. Each is named for the facts that it was built from."""

import hashlib
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from isal.isal_zlib import crc32

from kee.errors import KeeError
from kee.graph import embedded_file, embedded_links
from kee.graph.embedded_loading import write_database
from kee.graph.fact_files import FactRecord
from kee.graph.schema import with_kb
from kee.progress import Progress
from kee.storage import remove, replacing

SLOW_TO_BUILD = 200_000
"""Facts. A knowledge base that is small beside this many is added to a copy of their caches."""
SMALL_SHARE = 0.25
UNREADABLE = (RuntimeError, OSError, pa.ArrowException)

Records = Mapping[str, FactRecord]


class Cache(NamedTuple):
    suffix: str
    layout: tuple[object, ...]
    write: Callable[[Path, pa.Table, Path | None, Progress], None]
    """Its third argument is such a file, to which the facts are added."""


CACHES = DATABASE, LINKS = (
    Cache("lbug", embedded_file.LAYOUT, write_database),
    Cache("links", embedded_links.LAYOUT, embedded_links.write_links),
)


class Caches:
    """Whoever calls a method that writes holds the lock of `folder`."""

    def __init__(self, folder: Path, facts: Callable[[str], pa.Table], progress: Progress) -> None:
        self.folder, self._facts, self._progress = folder, facts, progress
        self._sound: set[Path] = set()

    def checked(self, cache: Cache, records: Records) -> Path:
        """Raises OSError unless the file is as it was written. Neither reader would notice changed bytes."""
        path = self._file(cache, records)
        if path not in self._sound and _seal_of(path).read_bytes() != _checksum(path):
            raise OSError(f"{path} is damaged")
        self._sound.add(path)
        return path

    def whole(self, cache: Cache, records: Records) -> Path:
        """The file, built first if need be."""
        self._sound.clear()
        with suppress(OSError):
            return self.checked(cache, records)
        return self._write(cache, records, {kb: self._facts(kb) for kb in records})

    def add(self, cache: Cache, others: Records, kb: str, record: FactRecord, facts: pa.Table) -> Path:
        records = {**others, kb: record}
        if _is_worth_a_copy(others, records):
            return self._write(cache, records, {kb: facts}, self.whole(cache, others))
        return self._write(cache, records, {name: self._facts(name) for name in others} | {kb: facts})

    def prune(self, records: Records) -> None:
        """Keep the files of `records`, and any from which a small base's next version could start."""
        starts = ({name: records[name] for name in records if name != kb} for kb in records)
        useful = [records, *(others for others in starts if _is_worth_a_copy(others, records))]
        kept = {self._file(cache, each) for cache in CACHES for each in useful}
        for stale in set(self.folder.glob("[!.]*")) - kept - set(map(_seal_of, kept)):
            with suppress(KeeError):  # Windows keeps a file that a reader has open
                remove(stale)

    def move_to_scratch(self) -> None:
        scratch = tempfile.mkdtemp(prefix="kee-graph-")
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        self.folder = Path(scratch) / "cache"

    def _write(
        self, cache: Cache, records: Records, bases: Mapping[str, pa.Table], earlier: Path | None = None
    ) -> Path:
        path = self._file(cache, records)
        with replacing(path) as draft:
            try:
                cache.write(draft, with_kb(bases), earlier, self._progress)
            except RuntimeError as error:
                remedy = "Free some space or memory, and try again."
                raise KeeError(f"Cannot build the graph in {self.folder} ({error}). {remedy}") from None
            with replacing(_seal_of(path)) as seal:
                seal.write_bytes(_checksum(draft))
        return path

    def _file(self, cache: Cache, records: Records) -> Path:
        generations = sorted((kb, record.generation) for kb, record in records.items())
        key = hashlib.sha256(repr((*cache.layout, generations)).encode())
        return self.folder / f"{key.hexdigest()[:16]}.{cache.suffix}"


def _is_worth_a_copy(others: Records, records: Records) -> bool:
    before, after = (sum(record.facts for record in each.values()) for each in (others, records))
    return before >= SLOW_TO_BUILD and after - before <= SMALL_SHARE * before


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.crc32")


def _checksum(path: Path) -> bytes:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 18):
            checksum = crc32(block, checksum)
    return b"%08x" % checksum
