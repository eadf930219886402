from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kee.errors import KeeError
from kee.files import PathLike, file_hash
from kee.ingest.settings import IngestSettings
from kee.workspace.paths import PathStage

READER_VERSION = 2
"""Raise it when a reader gives other facts for the same file, so that pipelines ingest again."""


@dataclass(frozen=True)
class IngestResult:
    """rows == facts + sum(skipped.values()). After `remove`, only `removed` is above zero."""

    kb: str
    source: str | None
    rows: int
    facts: int
    skipped: dict[str, int]
    relations: dict[str, int]
    removed: int = 0


class IngestStage(PathStage):
    def ingest(
        self,
        kb: str,
        source: PathLike | None = None,
        settings: IngestSettings | None = None,
        *,
        remove: bool = False,
    ) -> IngestResult:
        """Read a knowledge base into the graph, in place of any earlier one of that name."""
        kb, settings = self._kb_name(kb), settings or IngestSettings()
        if remove:
            if source is not None:
                raise KeeError("--remove takes no --source. Ingesting replaces a knowledge base by itself.")
            return IngestResult(kb, None, 0, 0, {}, {}, self._remove_facts(kb))

        from concurrent.futures import ThreadPoolExecutor

        from kee.ingest.sources import find_source, read_source

        with self._connect():
            pass  # a server that is down should not cost a download and a long read
        path = find_source(kb, source, self.progress)
        with ThreadPoolExecutor(1) as hasher:
            identity = hasher.submit(source_identity, path, settings)
            reading = read_source(kb, path, settings, self.progress)
        skipped = dict(reading.skipped.most_common())
        if not len(reading.facts):
            reasons = ", ".join(f"{count:,} skipped as {reason!r}" for reason, count in skipped.items())
            raise KeeError(
                f"{path} holds no facts ({reasons or 'it is empty'}). Check that it is the right file."
            )
        counts = sorted(reading.facts["relation"].value_counts().to_pylist(), key=lambda one: -one["counts"])
        relations = {one["values"]: one["counts"] for one in counts}
        self._store_facts(kb, reading, {"source": path.name, **identity.result()})
        return IngestResult(kb, str(path), reading.rows, len(reading.facts), skipped, relations)

    def ingest_is_current(
        self, kb: str, source: PathLike | None = None, settings: IngestSettings | None = None
    ) -> bool:
        """Whether the graph already holds what `ingest` would read with these arguments."""
        from kee.ingest.sources import find_source

        origin = self._stored_origin(kb)
        if origin is None:
            return False
        path = find_source(self._kb_name(kb), source, self.progress)
        return source_identity(path, settings or IngestSettings()).items() <= origin.items()


def source_identity(path: Path, settings: IngestSettings) -> dict[str, Any]:
    files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
    return {"sha256": [file_hash(file) for file in files], "reader": READER_VERSION, **asdict(settings)}
