"""The `kee` command. Importing a module adds its commands to the group."""

from kee.cli import constraints, exchange, graph, ingest, mining, pipeline, solving, training  # noqa: F401
from kee.cli.app import main

__all__ = ["main"]
