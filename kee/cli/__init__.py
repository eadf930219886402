"""The `kee` command. Importing a module adds its commands to the group."""

from kee.cli import constraints, evaluation, exchange, fitting, graph, ingest, mining, pipeline, training  # noqa: F401
from kee.cli.app import main

__all__ = ["main"]
