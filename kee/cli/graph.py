"""Commands that look at the graph."""

import json
from typing import Any

import click

from kee.cli.app import command
from kee.cli.tables import table
from kee.workspace import Workspace
from kee.workspace.graph import Stats


def _show_stats(stats: Stats) -> str:
    if not stats.knowledge_bases:
        return "The graph is empty. Run `kee ingest` or `kee pipeline`."
    rows: list[tuple[str, str, int]] = []
    for kb, base in stats.knowledge_bases.items():
        rows += [(kb, "(all)", base.facts), *(("", name, facts) for name, facts in base.relations.items())]
    totals = f"{stats.facts:,} facts on {stats.words:,} words and {stats.synsets:,} synsets ({stats.engine})"
    return f"{table(['kb', 'relation', 'facts'], rows)}\n\n{totals}"


@command(_show_stats)
def stats(workspace: Workspace) -> Stats:
    """Count the facts of each knowledge base and relation."""
    return workspace.stats()


def _show_rows(rows: list[dict[str, Any]]) -> str:
    def cell(value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, dict | list) else value

    return (
        table(list(rows[0]), ([cell(value) for value in row.values()] for row in rows))
        if rows
        else "No rows."
    )


@command(_show_rows)
@click.argument("cypher")
def query(workspace: Workspace, cypher: str) -> list[dict[str, Any]]:
    """Run a Cypher query that only reads."""
    return workspace.query(cypher)
