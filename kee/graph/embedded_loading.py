"""Facts into the embedded database: a new file, or a copy of one that holds the other knowledge bases."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa
import pyarrow.compute as pc

from kee.cypher import load_query
from kee.facts import KNOWN_RELATIONS, SYNSET
from kee.graph.embedded_file import EMPTY_TABLE, SHARED_TABLE, close_file, open_file, relation_tables
from kee.graph.quoting import quoted
from kee.graph.schema import LABELS, edge_groups, node_names
from kee.progress import Progress
from kee.storage import check_room

# Every table slows each query that names no relation, so rarer relations than these share one.
MAX_TABLES = 100


def write_database(path: Path, facts: pa.Table, earlier: Path | None, progress: Progress) -> None:
    if earlier:
        shutil.copyfile(earlier, path)
    # ladybug aborts the process if the disk fills under it
    need_room = partial(check_room, path.parent, 2 * facts.nbytes + (4 << 20))
    need_room()
    connection = open_file(path, read_only=False)
    try:
        with progress.task("Building the graph", len(facts)) as advance:
            if not earlier:
                connection.execute(load_query("embedded/schema"))
                for head in LABELS:
                    for tail in LABELS:
                        _allow_edges(connection, EMPTY_TABLE, head, tail)
            for label in LABELS:
                names = pc.unique(node_names(facts, label))
                names = _unknown(connection, label, names) if earlier else names
                nodes = {"name": names, "id": names} if label == SYNSET else {"name": names}
                if len(names):
                    connection.execute(f"COPY {label} FROM $nodes", {"nodes": pa.table(nodes)})
                    need_room()
            for copied in _copy_edges(connection, facts):
                advance(copied)
                need_room()
            connection.execute("CHECKPOINT")
    finally:
        close_file(connection)


def _unknown(connection: ladybug.Connection, label: str, names: pa.Array) -> pa.Array:
    query = load_query("embedded/known_nodes").format(label=label)
    result: Any = connection.execute(query, {"names": pa.table({"wanted": names})})
    return names.filter(pc.invert(pc.is_in(names, result.get_as_arrow()["wanted"].combine_chunks())))


def _allow_edges(connection: ladybug.Connection, table: str, head: str, tail: str) -> None:
    connection.execute(load_query("embedded/relation").format(table=quoted(table), head=head, tail=tail))


def _copy_edges(connection: ladybug.Connection, facts: pa.Table) -> Iterator[int]:
    tables = _with_new_tables(relation_tables(connection), facts)
    has_table = pc.is_in(facts["relation"], pa.array(tables, pa.string()))
    facts = facts.append_column("table", pc.if_else(has_table, facts["relation"], SHARED_TABLE))
    for group in edge_groups(facts, by="table"):
        _allow_edges(connection, group.relation, group.head_label, group.tail_label)
        edges = group.edges if group.relation == SHARED_TABLE else group.edges.drop_columns("relation")
        properties = [name for name in edges.column_names if name not in ("head", "tail")]
        connection.execute(
            f"COPY {quoted(group.relation)}({', '.join(properties)}) FROM $edges "
            f"(from='{group.head_label}', to='{group.tail_label}')",
            {"edges": edges.select(["head", "tail", *properties])},
        )
        yield len(edges)


def _with_new_tables(tables: list[str], facts: pa.Table) -> list[str]:
    """Tables of nodes and of edges share one namespace, which ignores case.

    A relation that has gone to the shared table stays there, since the room for tables only shrinks.
    """
    taken = {name.casefold() for name in (*LABELS, SHARED_TABLE, EMPTY_TABLE, *tables)}
    counts = sorted(pc.value_counts(facts["relation"]).to_pylist(), key=lambda entry: -entry["counts"])
    names = [entry["values"] for entry in counts]
    plain = [name for name in names if re.fullmatch(r"\w[\w /'.-]*", name) and name.casefold() not in taken]
    room = max(MAX_TABLES - len(tables), 0)
    return [*tables, *plain[:room], *(name for name in plain[room:] if name in KNOWN_RELATIONS)]
