"""A knowledge base on disk: one Parquet file, with its record in the footer so that both switch together."""

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kee.errors import KeeError
from kee.facts import FACT_SCHEMA
from kee.storage import FORMAT_VERSION


@dataclass(frozen=True)
class FactRecord:
    origin: Mapping[str, Any]
    relations: list[str]
    facts: int
    generation: str = field(default_factory=lambda: secrets.token_hex(8))


def write_facts(path: Path, facts: pa.Table, record: FactRecord) -> None:
    footer = json.dumps({"format": FORMAT_VERSION, **asdict(record)})
    pq.write_table(facts.replace_schema_metadata({"kee": footer}), path, write_page_checksum=True)


def read_fact_record(path: Path) -> FactRecord:
    with _reading(path):
        footer = json.loads(pq.read_metadata(path).metadata[b"kee"])
        if footer.pop("format") > FORMAT_VERSION:
            raise KeeError(f"{path} was written by a newer kee. Upgrade kee to open it.")
        return FactRecord(**footer)


def read_facts(path: Path) -> pa.Table:
    with _reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read().cast(FACT_SCHEMA)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except (OSError, ValueError, KeyError, TypeError):
        raise KeeError(f"{path} is damaged. Ingest {path.stem!r} again, or delete the file.") from None
