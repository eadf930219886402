"""The embedded database file: built whole from the facts, and after that only read."""

import re
from collections.abc import Iterator
from pathlib import Path

import ladybug
import pyarrow as pa
import pyarrow.compute as pc

from kee.cypher import load_query
from kee.facts import KNOWN_RELATIONS, SYNSET
from kee.graph.schema import LABELS, edge_groups, node_names, quoted
from kee.progress import Progress
from kee.settings import available_cores

LAYOUT_VERSION = 2
SHARED_TABLE = "OtherRelation"
EMPTY_TABLE = "NoRelation"
# Every table slows each query that names no relation, so rarer relations than these share one.
MAX_TABLES = 100
BUFFER_BYTES = 4 << 30  # ladybug would otherwise reserve 80% of the memory, and 8 TiB of address space
MAX_FILE_BYTES = 1 << 35


def open_file(path: Path, read_only: bool = True) -> ladybug.Connection:
    database = ladybug.Database(
        path,
        read_only=read_only,
        buffer_pool_size=BUFFER_BYTES,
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


def build_file(path: Path, facts: pa.Table, progress: Progress) -> None:
    connection = open_file(path, read_only=False)
    try:
        with progress.task("Building the graph", len(facts)) as advance:
            connection.execute(load_query("embedded/schema"))
            for label in LABELS:
                names = pc.unique(node_names(facts, label))
                nodes = {"name": names, "id": names} if label == SYNSET else {"name": names}
                if len(names):
                    connection.execute(f"COPY {label} FROM $nodes", {"nodes": pa.table(nodes)})
            for copied in _copy_edges(connection, facts):
                advance(copied)
            connection.execute("CHECKPOINT")
    finally:
        close_file(connection)


def _copy_edges(connection: ladybug.Connection, facts: pa.Table) -> Iterator[int]:
    has_table = pc.is_in(facts["relation"], pa.array(_relations_with_tables(facts), pa.string()))
    facts = facts.append_column("table", pc.if_else(has_table, facts["relation"], SHARED_TABLE))
    ends = facts.group_by(["table", "head_label", "tail_label"], use_threads=False).aggregate([])
    pairs = {EMPTY_TABLE: [f"FROM {head} TO {tail}" for head in LABELS for tail in LABELS]}
    for table, head, tail in zip(*ends.to_pydict().values(), strict=True):
        pairs.setdefault(table, []).append(f"FROM {head} TO {tail}")
    for table, joined in pairs.items():
        connection.execute(
            load_query("embedded/relation").format(table=quoted(table), ends=", ".join(joined))
        )
    for group in edge_groups(facts, by="table"):
        edges = group.edges if group.relation == SHARED_TABLE else group.edges.drop_columns("relation")
        properties = [name for name in edges.column_names if name not in ("head", "tail")]
        connection.execute(
            f"COPY {quoted(group.relation)}({', '.join(properties)}) FROM $edges "
            f"(from='{group.head_label}', to='{group.tail_label}')",
            {"edges": edges.select(["head", "tail", *properties])},
        )
        yield len(edges)


def _relations_with_tables(facts: pa.Table) -> list[str]:
    """Tables of nodes and of edges share one namespace, which ignores case."""
    taken = {name.casefold() for name in (*LABELS, SHARED_TABLE, EMPTY_TABLE)}
    counts = sorted(pc.value_counts(facts["relation"]).to_pylist(), key=lambda entry: -entry["counts"])
    names = [entry["values"] for entry in counts]
    plain = [name for name in names if re.fullmatch(r"\w[\w /'.-]*", name) and name.casefold() not in taken]
    return plain[:MAX_TABLES] + [name for name in plain[MAX_TABLES:] if name in KNOWN_RELATIONS]
