"""`kee paths`, and the finder behind it for those who search many times."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kee.graph.results import Paths
from kee.graph.settings import PathSettings
from kee.workspace.graph import GraphStage, filled

if TYPE_CHECKING:
    from kee.graph.paths import PathFinder
    from kee.graph.store import GraphStore


class PathStage(GraphStage):
    def paths(
        self,
        start: str,
        end: str,
        kb: str | Sequence[str] = "all",
        *,
        top: int = PathSettings.top,
        hops: int = PathSettings.hops,
    ) -> Paths:
        """The cheapest few paths between two words. No path, or an unknown word, is an empty list."""
        with self._looking() as store:
            return self._finder(filled(store), kb).paths(start, end, top, hops)

    @contextmanager
    def path_finder(self, kb: str | Sequence[str] = "all") -> Iterator["PathFinder"]:
        """Keeps the graph open, and the neighbours of the words asked about, for many calls of `paths`."""
        with self._open_graph() as store:
            yield self._finder(store, kb)

    def _finder(self, store: "GraphStore", kb: str | Sequence[str]) -> "PathFinder":
        from kee.graph.paths import PathFinder

        # Listing Neo4j's knowledge bases reads every edge, which takes longer than the search.
        return PathFinder(store, None if kb == "all" else self._chosen_kbs(kb))
