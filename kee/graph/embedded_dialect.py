"""Where ladybug would take a query, or give its values, otherwise than Neo4j does."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import ladybug

from kee.errors import KeeError
from kee.graph.embedded_file import EMPTY_TABLE, SHARED_TABLE, relation_tables
from kee.graph.quoting import QUOTED, literal, quoted
from kee.graph.results import READ_ONLY

_NAME = r"(?:\w+|(?:`[^`]*`)+)"
_TYPED_EDGE = re.compile(rf"{QUOTED}|(-\s*\[\s*\w*\s*:)\s*({_NAME}(?:\s*\|\s*:?{_NAME})*)(\s*])?")
# A read-only database still lets COPY, EXPORT and INSTALL write files.
_ONE_READ = re.compile(r"\s*(match|optional|unwind|with|return|call|load\s+from|explain)\b[^;]*[;\s]*", re.I)


class Reader:
    """Runs queries that only read. `relations` are all that the graph holds."""

    def __init__(self, connection: ladybug.Connection, relations: Iterable[str]) -> None:
        self.connection = connection
        self._tables = {quoted(name).lower() for name in relation_tables(connection)}
        self._sharing = {key: name for name in relations if (key := quoted(name).lower()) not in self._tables}

    def execute(self, cypher: str, parameters: dict[str, Any]) -> Any:
        if not _ONE_READ.fullmatch(re.sub(QUOTED, " ", cypher)):
            raise KeeError(f"This is not one query that starts with MATCH, WITH or RETURN. {READ_ONLY}")
        try:
            return self.connection.execute(_TYPED_EDGE.sub(self._existing_types, cypher), parameters)
        except RuntimeError as error:
            if "read-only" in str(error):
                raise KeeError(READ_ONLY) from None
            if "buffer pool is full" in str(error):
                raise MemoryError from None
            raise KeeError(f"The query failed. {error}") from None

    def _existing_types(self, match: re.Match[str]) -> str:
        """As on Neo4j, a relation that the graph lacks matches nothing, where ladybug would raise."""
        if not match[1]:
            return match[0]
        names = [name if name[0] == "`" else quoted(name) for name in re.findall(_NAME, match[2])]
        for relation in filter(None, (self._sharing.get(name.lower()) for name in names)):
            text = literal(relation)
            if len(names) > 1 or not match[3]:
                raise KeeError(
                    f"Here the embedded graph needs WHERE type(r) = {text}, not that relation's name."
                )
            return f"{match[1]}{SHARED_TABLE} {{relation: {text}}}]"
        tables = "|".join(name for name in names if name.lower() in self._tables)
        return match[1] + (tables or EMPTY_TABLE) + (match[3] or "")


def plain(value: Any) -> Any:
    """Nodes and edges become their properties, and a path the list of both, in order."""
    match value:
        case str() | int() | float() | None:
            return value
        case {"_NODES": list(nodes), "_RELS": list(edges)}:
            steps = [part for pair in zip(nodes, edges, strict=False) for part in pair]
            return plain(edges if len(nodes) < len(edges) else [*steps, nodes[-1]])
        case {"_LABEL": label, **fields}:
            kept = {key: item for key, item in fields.items() if item is not None and str(key)[0] != "_"}
            return {"relation": label, **kept} if "_SRC" in fields else kept
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
        case list():
            return [plain(item) for item in value]
        case Decimal():
            return int(value) if value == int(value) else float(value)
    return str(value)
