"""Commands that look at the graph."""

import json
from typing import Any

import click

from kee.cli.app import command, kb_option, main, settings_options, shared_options
from kee.cli.tables import table
from kee.graph.results import EMPTY, Paths, ServerStatus, Stats
from kee.graph.settings import PathSettings, ServerSettings
from kee.workspace import Workspace


def _show_stats(stats: Stats) -> str:
    if not stats.knowledge_bases:
        return EMPTY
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


def _show_paths(found: Paths) -> str:
    if not (found.start and found.end):
        unknown = "the second word" if found.start else "the first word" if found.end else "either word"
        return f"No path: the graph does not know {unknown}."
    if not found.paths:
        return f"No path between {' or '.join(found.start)} and {' or '.join(found.end)}."
    return "\n".join(f"{path.cost:5.2f}  {path}" for path in found.paths)


@command(_show_paths)
@click.argument("start", metavar="WORD")
@click.argument("end", metavar="WORD")
@kb_option
@settings_options(PathSettings)
def paths(workspace: Workspace, start: str, end: str, kb: str, **settings: Any) -> Paths:
    """Show how the graph joins two words, cheapest path first."""
    return workspace.paths(start, end, kb, **settings)


@main.group()
@shared_options
def neo4j() -> None:
    """Run this workspace's own Neo4j, with Browser. Needs Java 17+ and Maven."""


def _show_server(server: ServerStatus) -> str:
    if not server.running:
        return "Neo4j is not running."
    password = f"in {server.password_file}" if server.password_file else "your NEO4J_PASSWORD"
    return (
        f"Neo4j is running.\nBrowser   {server.browser}\nUser      {server.username}\nPassword  {password}\n"
        f"To use it: export KEE_GRAPH={server.bolt}"
    )


@command(_show_server, neo4j)
@settings_options(ServerSettings)
def start(workspace: Workspace, **settings: Any) -> ServerStatus:
    """Start the server on loopback, fetching it the first time."""
    return workspace.neo4j_start(ServerSettings(**settings))


@command(_show_server, neo4j)
def stop(workspace: Workspace) -> ServerStatus:
    """Stop the server. Its data stays in the workspace."""
    return workspace.neo4j_stop()


@command(_show_server, neo4j)
def status(workspace: Workspace) -> ServerStatus:
    """Tell whether the server runs, and where."""
    return workspace.neo4j_status()
