"""Common sense in word vectors, with the work shown."""

from kee.errors import KeeError
from kee.workspace import Workspace

__all__ = ["KeeError", "Workspace"]
