"""Common sense in word vectors, with the work shown."""

from typing import TYPE_CHECKING

from kee.errors import KeeError

if TYPE_CHECKING:
    from kee.workspace import Workspace
else:

    def __getattr__(name: str) -> object:
        """The stages load on first use, so that the program and its workers start without them."""
        if name != "Workspace":
            raise AttributeError(f"module 'kee' has no attribute {name!r}")
        from kee.workspace import Workspace

        return Workspace


__all__ = ["KeeError", "Workspace"]
