"""Which file a knowledge base comes from, and which reader it needs."""

from pathlib import Path

from kee.catalogue import locate, resolve
from kee.errors import KeeError
from kee.facts import Reading
from kee.file_kinds import refuse_web_page
from kee.files import PathLike, file_start, regular_file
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
    return regular_file(path)


def read_source(kb: str, path: Path, settings: IngestSettings, progress: Progress) -> Reading:
    if kb == "wordnet":
        with progress.task("Reading WordNet"):
            return read_starter() if path == STARTER_TABLE else read_wordnet(path, settings.encoding)
    if kb == "causecom":
        return causecom.read_causecom(path, None if path == causecom.BUNDLED else settings)
    refuse_web_page(path, start := file_start(path))
    if is_sqlite(start):
        return read_conceptnet_lite(path, settings.language, progress)
    if kb == "conceptnet" or is_dump(start):
        return read_conceptnet(path, settings.language, progress, settings.encoding)
    with progress.task(f"Reading {path.name}"):
        if settings.format == "skos" or (settings.format == "auto" and is_rdf(start)):
            return read_skos(path, settings)
        return read_own_knowledge(path, settings)
