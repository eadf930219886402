"""Fixtures that run a test on both graph engines. KEE_TEST_NEO4J=1 adds the real server."""

import os
from contextlib import closing
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from kee import Workspace
from kee.graph.neo4j_connection import Connection
from kee.graph.settings import ServerSettings

# Read before any test moves it, so that Neo4j's jars are fetched once and not for each test.
_CACHE = str(user_cache_path())


def _require_services(patch):
    """Once they are asked for, a missing program is a failure and never a skip."""
    if not os.environ.get("KEE_TEST_NEO4J"):
        pytest.skip("set KEE_TEST_NEO4J=1 to test on a real Neo4j (see docs/neo4j.md)")
    patch.setenv("XDG_CACHE_HOME", _CACHE)
    patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")  # starts in half the time
    patch.delenv("NEO4J_PASSWORD", raising=False)


@pytest.fixture
def real_services(monkeypatch):
    _require_services(monkeypatch)


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """The suite's own server."""
    owner = Workspace(tmp_path_factory.mktemp("neo4j"))
    try:
        with pytest.MonkeyPatch.context() as patch:
            _require_services(patch)
            server = owner.neo4j_start(ServerSettings(bolt_port=0, http_port=0, heap_mb=1024, cache_mb=128))
        yield server
    finally:
        owner.neo4j_stop()


@pytest.fixture
def browser(neo4j_server, workspace, monkeypatch):
    """Points `workspace` and `cli` at an emptied server. `browser.write(cypher)` edits it by hand."""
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
