"""Which file a knowledge base comes from, and which reader it needs."""

from contextlib import closing
from pathlib import Path

from kee.catalogue import locate, resolve
from kee.errors import KeeError
from kee.facts import Reading
from kee.files import PathLike, read_bytes
from kee.ingest import causecom
from kee.ingest.conceptnet import is_dump, read_conceptnet
from kee.ingest.conceptnet_lite import is_sqlite, read_conceptnet_lite
from kee.ingest.own_knowledge import read_own_knowledge
from kee.ingest.settings import IngestSettings
from kee.ingest.skos import is_rdf, read_skos
from kee.ingest.starter import STARTER_TABLE, read_starter
from kee.ingest.wordnet import find_wordnet, read_wordnet
from kee.progress import Progress


def find_source(kb: str, source: PathLike | None, progress: Progress) -> Path:
    if kb == "wordnet" and str(source) == "starter":
        return STARTER_TABLE
    if source is not None:
        path = resolve(source, progress)
    elif kb == "causecom":
        path = causecom.BUNDLED
    elif kb in ("conceptnet", "wordnet"):
        path = locate(kb, None, progress)
    else:
        raise KeeError(
            f"{kb!r} is not conceptnet, wordnet or causecom, so it needs a file. Name one with --source."
        )
    if kb == "wordnet":
        return find_wordnet(path)
    if not path.is_file():
        raise KeeError(f"{path} is a folder or a stream. Name a file with --source.")
    return path


def read_source(kb: str, path: Path, settings: IngestSettings, progress: Progress) -> Reading:
    if kb == "wordnet":
        with progress.task("Reading WordNet"):
            return read_starter() if path == STARTER_TABLE else read_wordnet(path)
    if kb == "causecom":
        return causecom.read_causecom(path, settings.encoding)
    with closing(read_bytes(path, 1 << 16)) as blocks:
        start = next(blocks, b"")
    if is_sqlite(start):
        return read_conceptnet_lite(path, settings.language, progress)
    if kb == "conceptnet" or is_dump(start):
        return read_conceptnet(path, settings.language, progress)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise KeeError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    with progress.task(f"Reading {path.name}"):
        if settings.format == "skos" or (settings.format == "auto" and is_rdf(start)):
            return read_skos(path, settings)
        return read_own_knowledge(path, settings)
