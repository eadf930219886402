from typing import Any

import click

from kee.cli.app import command, settings_options
from kee.ingest.settings import IngestSettings
from kee.workspace import Workspace
from kee.workspace.ingest import IngestResult

_SHOWN_RELATIONS = 6


def _show(result: IngestResult) -> str:
    if result.source is None:
        return f"Removed {result.kb} and its {result.removed:,} facts."
    relations = [f"{name} {count:,}" for name, count in result.relations.items()]
    if len(relations) > _SHOWN_RELATIONS:
        relations[_SHOWN_RELATIONS:] = [f"and {len(relations) - _SHOWN_RELATIONS:,} more"]
    return "\n".join(
        [
            f"{result.kb}: {result.rows:,} rows read from {result.source}",
            f"{result.facts:>12,} facts kept: {', '.join(relations)}",
            *(f"{count:>12,} skipped: {reason}" for reason, count in result.skipped.items()),
        ]
    )


@command(_show)
@click.option("--kb", required=True, help="conceptnet, wordnet, causecom, or a name for your own file.")
@click.option(
    "--source", metavar="PATH", help="The file to read. [default: found under KEE_DATA, else downloaded]"
)
@click.option("--remove", is_flag=True, help="Drop the knowledge base.")
@settings_options(IngestSettings)
def ingest(workspace: Workspace, kb: str, source: str | None, remove: bool, **settings: Any) -> IngestResult:
    """Read a knowledge base into the graph, replacing any of that name."""
    return workspace.ingest(kb, source, IngestSettings(**settings), remove=remove)
