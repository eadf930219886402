"""Looking at the graph, and the door through which the other stages reach it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.graph.results import EMPTY, KnowledgeBaseStats, ServerStatus, Stats
from kee.graph.settings import ServerSettings
from kee.records import DamagedError
from kee.storage import checked_name
from kee.typed_code import plain_cypher
from kee.workspace.keeping import KeepingStage

if TYPE_CHECKING:
    from kee.facts import Reading
    from kee.graph.neo4j_server import LocalServer
    from kee.graph.store import GraphStore
    from kee.vectors import Vectors

RESERVED_NAMES = ("all", "none", "manual")


class GraphStage(KeepingStage):
    def stats(self) -> Stats:
        """How many words, synsets and facts the graph holds, by knowledge base and relation."""
        relations: dict[str, dict[str, int]] = {}
        nodes: dict[str, int] = {}
        with self._looking() as store:
            if store.origins():
                for (kb, relation), facts in sorted(store.counts().items(), key=_commonest_first):
                    relations.setdefault(kb, {})[relation] = facts
                nodes = {
                    row["label"]: row["nodes"]
                    for row in store.run(store.own_query("node_counts")).to_pylist()
                }
        bases = {kb: KnowledgeBaseStats(sum(counts.values()), counts) for kb, counts in relations.items()}
        facts = sum(base.facts for base in bases.values())
        return Stats(store.engine, nodes.get("Word", 0), nodes.get("Synset", 0), facts, bases)

    def query(self, cypher: str) -> list[dict[str, Any]]:
        """The rows of a Cypher query, which may only read."""
        with self._looking() as store:
            return store.query(plain_cypher(cypher))

    def neo4j_start(self, settings: ServerSettings | None = None) -> ServerStatus:
        """Start this workspace's own Neo4j, unless it runs. It outlives the calling process."""
        return self._server().start(settings or ServerSettings())

    def neo4j_stop(self) -> ServerStatus:
        """Stop this workspace's own Neo4j. Its data stays."""
        return self._server().stop()

    def neo4j_status(self) -> ServerStatus:
        """Whether this workspace's own Neo4j runs, and where."""
        return self._server().status()

    def _server(self) -> "LocalServer":
        from kee.graph.neo4j_server import LocalServer

        return LocalServer(self.path / "neo4j", self.progress)

    def _connect(self) -> AbstractContextManager["GraphStore"]:
        address = self.graph_address.strip()
        if address.lower() == "embedded":
            from kee.graph.embedded import EmbeddedStore

            return closing(EmbeddedStore(self.path / "knowledge", self.progress))

        from kee.graph.neo4j_connection import Connection, checked_address
        from kee.graph.neo4j_store import Neo4jStore

        address = checked_address(address)
        password = os.environ.get("NEO4J_PASSWORD") or self._server().password_for(address)
        connection = Connection(address, os.environ.get("NEO4J_USERNAME") or "neo4j", password)
        return closing(Neo4jStore(connection, self.progress))

    @contextmanager
    def _looking(self) -> Iterator["GraphStore"]:
        """`_connect` for short questions: the embedded graph stays open until its facts change."""
        with self._connect() as store:
            if (state := store.state()) is None:
                yield store
                return
        yield self._kept("graph", state, lambda: store)

    @contextmanager
    def _open_graph(self) -> Iterator["GraphStore"]:
        with self._connect() as store:
            yield filled(store)

    def _chosen_kbs(self, kb: str | Sequence[str]) -> list[str]:
        """The names that --kb stands for: all, none, or some with commas."""
        names = _names(kb)
        if names <= {"none"}:
            return []
        with self._connect() as store:
            present = store.knowledge_bases()
        for name in sorted(names - {"all", *present}):
            raise KeeError(
                f"There is no knowledge base {name!r}. The graph holds {', '.join(present) or 'none yet'}; "
                "add one with `kee ingest`."
            )
        return present if "all" in names else sorted(names)

    def _kb_name(self, kb: str) -> str:
        name = checked_name(kb.strip().lower(), "knowledge base")
        if name in RESERVED_NAMES:
            raise KeeError(f"{name!r} has its own meaning in --kb. Give the knowledge base another name.")
        return name

    def _store_facts(self, kb: str, reading: "Reading", origin: Mapping[str, Any]) -> None:
        with self._connect() as store:
            store.replace(self._kb_name(kb), reading.facts, origin)

    def _remove_facts(self, kb: str) -> int:
        name = self._kb_name(kb)
        with self._connect() as store:
            with suppress(DamagedError):  # a damaged knowledge base can still be removed
                if name not in store.origins():
                    raise KeeError(f"There is no knowledge base {name!r} to remove. `kee stats` lists them.")
            return store.remove(name)

    def _stored_origin(self, kb: str) -> dict[str, Any] | None:
        with self._connect() as store:
            return store.origins().get(self._kb_name(kb))

    def _export_to_graph(self, vectors: "Vectors", model: str) -> int:
        with self._connect() as store:
            return store.attach_vectors(vectors, model)


def filled(store: "GraphStore") -> "GraphStore":
    if not store.origins():
        raise KeeError(EMPTY)
    return store


def _commonest_first(count: tuple[tuple[str, str], int]) -> tuple[str, int, str]:
    (kb, relation), facts = count
    return kb, -facts, relation


def _names(kb: str | Sequence[str]) -> set[str]:
    listed = kb if isinstance(kb, str) else ",".join(kb)
    return {name.strip().lower() for name in listed.split(",")} - {""}
