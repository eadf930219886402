"""A knowledge base on disk: one Parquet file, with its record in the footer so that both switch together."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kee.facts import FACT_SCHEMA
from kee.records import damaged, sealed, unsealed


@dataclass(frozen=True)
class FactRecord:
    origin: Mapping[str, Any]
    relations: list[str]
    facts: int
    generation: str = field(default_factory=lambda: secrets.token_hex(8))


def write_facts(path: Path, facts: pa.Table, record: FactRecord) -> None:
    footer = sealed(asdict(record))
    pq.write_table(facts.replace_schema_metadata({"kee": footer}), path, write_page_checksum=True)


def read_fact_record(path: Path) -> FactRecord:
    with _reading(path):
        return _record(pq.read_metadata(path), path)


def read_facts(path: Path) -> pa.Table:
    with _reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        facts = file.read().cast(FACT_SCHEMA)
        if len(facts) != _record(file.metadata, path).facts:  # no checksum covers Parquet's own footer
            raise damaged(path, _remedy(path))
        return facts


def _record(metadata: pq.FileMetaData, path: Path) -> FactRecord:
    return FactRecord(**unsealed(metadata.metadata[b"kee"], path, _remedy(path)))


def _remedy(path: Path) -> str:
    return f"Ingest {path.stem!r} again, or delete the file."


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError, MemoryError):
        raise
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        raise damaged(path, _remedy(path)) from None
