"""The `kee` command. Importing a module adds its commands to the group."""

from kee.cli import (  # noqa: F401
    answering,
    constraints,
    evaluation,
    exchange,
    experiment,
    fitting,
    graph,
    ingest,
    mining,
    pipeline,
    resolving,
    training,
)
from kee.cli.app import main

__all__ = ["main"]
