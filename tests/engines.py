"""Fixtures that run a test on both graph engines. KEE_TEST_NEO4J=1 adds the real server."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from kee import Workspace
from kee.graph.neo4j_connection import Connection
from kee.graph.settings import ServerSettings


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """The suite's own server. Once asked for, a server that cannot start is a failure and never a skip."""
    if not os.environ.get("KEE_TEST_NEO4J"):
        pytest.skip("set KEE_TEST_NEO4J=1 to test on a real Neo4j (needs Java 17+ and Maven)")
    owner = Workspace(tmp_path_factory.mktemp("neo4j"))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("NEO4J_PASSWORD", raising=False)
            server = owner.neo4j_start(ServerSettings(bolt_port=0, http_port=0, heap_mb=1024, cache_mb=128))
        yield server
    finally:
        owner.neo4j_stop()


@pytest.fixture
def browser(neo4j_server, workspace, monkeypatch):
    """Points `workspace` and `cli` at an emptied server. `browser.write(cypher)` edits it as a person would."""
    password = Path(neo4j_server.password_file).read_text()
    monkeypatch.setenv("KEE_GRAPH", neo4j_server.bolt)
    monkeypatch.setenv("NEO4J_USERNAME", neo4j_server.username)
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    workspace.graph_address = neo4j_server.bolt
    with closing(Connection(neo4j_server.bolt, neo4j_server.username, password)) as connection:
        connection.write("MATCH (n) DETACH DELETE n")
        yield connection


@pytest.fixture(params=["embedded", "neo4j"])
def engine(request):
    """Runs the test twice, with `workspace` and `cli` on each engine in turn."""
    if request.param == "neo4j":
        request.getfixturevalue("browser")
    return request.param
