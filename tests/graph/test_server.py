"""`kee neo4j`, and the same server under Docker Compose."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
from pathlib import Path

import psutil
import pytest
from faults.harness import ROUNDS, Fork

from kee import Workspace
from kee.graph.neo4j_runtime import POM
from kee.graph.neo4j_server import LocalServer

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.yml"
REPORTING = ["client.allow_telemetry", "dbms.usage_report.enabled", "server.bolt.telemetry.enabled"]


def test_the_server_keeps_to_loopback_and_reports_nothing(neo4j_server, browser):
    sockets = psutil.Process(neo4j_server.pid).net_connections()
    hosts = {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == psutil.CONN_LISTEN}
    assert hosts == {"127.0.0.1"}
    settings = browser.rows("SHOW SETTINGS $names YIELD value", names=REPORTING)
    assert settings == [{"value": "false"}] * 3


def test_the_generated_password_is_private_and_found_by_kee(neo4j_server, monkeypatch):
    monkeypatch.delenv("NEO4J_PASSWORD", raising=False)
    file = Path(neo4j_server.password_file)
    owner = Workspace(file.parents[1], neo4j_server.bolt)
    assert owner.query("RETURN 1 AS one") == [{"one": 1}]
    assert owner.neo4j_start() == owner.neo4j_status() == neo4j_server
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert owner._server().password_for(neo4j_server.bolt.replace("127.0.0.1", "example.invalid")) is None
    assert owner._server().password_for("bolt://127.0.0.1:1") is None
    assert holders(file.read_text(), owner, neo4j_server.pid) == [file]


def holders(password, workspace, pid):
    """The workspace's files that hold the password, which no command line or environment may."""
    process = psutil.Process(pid)
    assert password not in repr((process.cmdline(), process.environ()))
    files = filter(Path.is_file, workspace.path.rglob("*"))
    return [file for file in files if password.encode() in file.read_bytes()]


def dying_while_it_waits():
    LocalServer._await_start = lambda *arguments: os.kill(os.getpid(), signal.SIGKILL)


def test_a_server_with_the_users_password_keeps_its_facts_over_a_restart(
    real_services, cli, workspace, facts_file, monkeypatch
):
    password = 'it\'s "my" secret'
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    start = "neo4j", "start", "--bolt-port", 0, "--http-port", 0, "--heap-mb", 512, "--cache-mb", 32
    try:
        # The first start is killed once it has launched the server, which the second must then wait for.
        monkeypatch.chdir(workspace.path.parent)
        assert Fork(" ".join(map(str, start)), dying_while_it_waits).wait().killed
        server = cli.json(*start)
        cli.json("ingest", "--kb", "mine", "--source", facts_file("cat,IsA,pet"), "--graph", server["bolt"])
        assert "secret" not in cli.text("neo4j", "status")
        assert holders(password, workspace, server["pid"]) == []
        if ROUNDS > 1:  # the recovery is slow
            (log,) = workspace.path.glob("neo4j/data/transactions/neo4j/neostore.transaction.*")
            psutil.Process(server["pid"]).rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 600_000,) * 2)
            larger = facts_file(*(f"w{number},IsA,thing" for number in range(9000)))
            ingest = "ingest", "--kb=mine", "--source", larger, "--graph", server["bolt"]
            assert "free some space" in cli.error(*ingest)
        assert not cli.json("neo4j", "stop")["running"]
        assert cli.json("stats", "--graph", cli.json(*start)["bolt"])["facts"] == 1
    finally:
        workspace.neo4j_stop()


def test_status_and_stop_with_no_server(cli):
    assert cli.text("neo4j", "status") == cli.text("neo4j", "stop") == "Neo4j is not running.\n"


def test_a_taken_port(real_services, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in cli.error("neo4j", "start", "--bolt-port", port, "--http-port", 0)


@pytest.mark.parametrize(
    ("version", "message"), [(None, "needs Java 17"), ("1.8.0_2", "is Java 8"), ("21.0.1", "needs Maven")]
)
def test_missing_programs_are_named(cli, tmp_path, monkeypatch, version, message):
    if version:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("NEO4J_PASSWORD", raising=False)
    assert message in cli.error("neo4j", "start")


def test_a_short_password(cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "short")
    assert "8 characters" in cli.error("neo4j", "start")


def compose_config(password):
    command = ["docker-compose", "--file", COMPOSE_FILE, "config", "--format", "json"]
    return subprocess.run(
        command, env={**os.environ, "NEO4J_PASSWORD": password}, capture_output=True, text=True
    )


def test_docker_compose_describes_the_same_server(browser):
    assert "Set NEO4J_PASSWORD" in compose_config("").stderr
    service = json.loads(compose_config("long enough").stdout)["services"]["neo4j"]
    assert service["image"] == f"neo4j:{re.search(r'5[.]26[.][0-9]+', POM.read_text())[0]}-community"
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
    assert [volume["target"] for volume in service["volumes"]] == ["/data"]
    assert "long enough" not in str(service["healthcheck"]["test"])
    assert service["environment"].pop("NEO4J_AUTH") == "neo4j/long enough"
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in service["environment"].items()
    }
    assert [settings[name] for name in REPORTING] == ["false"] * 3
    # An unknown setting would stop the container, so the real server vouches for each name.
    known = browser.rows("SHOW SETTINGS $names YIELD name", names=list(settings))
    assert {row["name"] for row in known} == set(settings)
