"""`kee paths`, and the finder behind it for those who search many times."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kee.graph.results import Paths
from kee.graph.settings import PathSettings
from kee.workspace.graph import GraphStage

if TYPE_CHECKING:
    from kee.graph.paths import PathFinder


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
        with self.path_finder(kb) as finder:
            return finder.paths(start, end, top, hops)

    @contextmanager
    def path_finder(self, kb: str | Sequence[str] = "all") -> Iterator["PathFinder"]:
        """Keeps the graph open, for many calls of `paths`."""
        from kee.graph.paths import PathFinder

        # Listing Neo4j's knowledge bases reads every edge, which takes longer than the search.
        kbs = None if kb == "all" else self._chosen_kbs(kb)
        with self._open_graph() as store:
            yield PathFinder(store, kbs)
