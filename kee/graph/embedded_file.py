"""Opening the embedded database. A file is filled as a draft, and after that only read."""

from pathlib import Path
from typing import Any

import ladybug

from kee.cypher import load_query
from kee.settings import available_cores

LAYOUT = 2, ladybug.__version__
SHARED_TABLE = "OtherRelation"
EMPTY_TABLE = "NoRelation"
BUFFER_BYTES = 4 << 30  # ladybug would otherwise reserve 80% of the memory, and 8 TiB of address space
MAX_FILE_BYTES = 1 << 35


def open_file(path: Path, read_only: bool = True, buffer_bytes: int = BUFFER_BYTES) -> ladybug.Connection:
    database = ladybug.Database(
        path,
        read_only=read_only,
        buffer_pool_size=buffer_bytes,
        max_db_size=MAX_FILE_BYTES,
        max_num_threads=available_cores(),
    )
    connection = ladybug.Connection(database)
    if read_only:
        connection.execute(load_query("embedded/is_built"))
    return connection


def close_file(connection: ladybug.Connection) -> None:
    connection.close()
    connection.database.close()


def relation_tables(connection: ladybug.Connection) -> list[str]:
    """The relations that have a table of their own."""
    result: Any = connection.execute("CALL show_tables() WHERE type = 'REL' RETURN name")
    return [name for (name,) in result if name not in (SHARED_TABLE, EMPTY_TABLE)]
