"""What is slow to load stays loaded between calls on one workspace."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from kee.files import file_hash
from kee.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from kee.vectors import Vectors

Loaded = TypeVar("Loaded")


class KeepingStage(WorkspaceBase):
    @cached_property
    def _latest(self) -> dict[str, tuple[object, Any]]:
        return {}

    def _kept(self, kind: str, key: object, load: Callable[[], Loaded]) -> Loaded:
        """One of each `kind` is kept, for as long as its `key` stays the same."""
        if kind not in self._latest or self._latest[kind][0] != key:
            self._latest.pop(kind, None)  # two may not fit where one does
            self._latest[kind] = key, load()
        kept: Loaded = self._latest[kind][1]
        return kept

    def _kept_vectors(self, model: str) -> "Vectors":
        """Shared, so never to be changed. `vectors` gives users a copy of their own."""
        return self._kept("vectors", file_hash(self._stored_model_file(model)), lambda: self.vectors(model))
