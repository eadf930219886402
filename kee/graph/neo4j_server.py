"""A workspace's own Neo4j Community server, with Browser: on loopback only, behind a password."""

import os
import secrets
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

from kee.cypher import load_query
from kee.errors import KeeError
from kee.graph.neo4j_runtime import java_command
from kee.graph.results import ServerStatus
from kee.graph.settings import ServerSettings
from kee.progress import Progress
from kee.records import read_record, write_record
from kee.storage import locked, replacing, writing

HOST = "127.0.0.1"
USERNAME = "neo4j"
SHORTEST_PASSWORD = 8
WAIT_SECONDS = 300
CONFIGURATION = """\
server.default_listen_address={host}
server.default_advertised_address={host}
server.bolt.listen_address={host}:{bolt}
server.bolt.advertised_address={host}:{bolt}
server.http.enabled=true
server.http.listen_address={host}:{http}
server.http.advertised_address={host}:{http}
server.bolt.enabled=true
server.https.enabled=false
server.directories.import=import
server.memory.pagecache.size={cache_mb}m
db.tx_log.rotation.retention_policy=keep_none
db.tx_log.preallocate=false
# A full disk tears the log's last, unconfirmed entry, over which Neo4j would never start again.
internal.dbms.tx_log.fail_on_corrupted_log_files=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
"""


class LocalServer:
    def __init__(self, home: Path, progress: Progress) -> None:
        self._home, self._progress = home, progress
        self._record_file, self._password_file = home / "server.json", home / "password"
        self._log = home / "console.log"

    def status(self) -> ServerStatus:
        if not self._process():
            return ServerStatus(running=False)
        record = self._record()
        return ServerStatus(
            running=True,
            bolt=f"bolt://{HOST}:{record['bolt']}",
            browser=f"http://{HOST}:{record['http']}/browser/",
            username=USERNAME,
            password_file=str(self._password_file) if self._password_file.exists() else None,
            pid=record["pid"],
        )

    def password_for(self, address: str) -> str | None:
        """The generated password, which goes to this server while it runs and to no other."""
        status, asked = self.status(), urlsplit(address)
        if not status.password_file or asked.hostname not in (HOST, "localhost"):
            return None
        if (asked.port or ServerSettings.bolt_port) != self._record()["bolt"]:
            return None
        return self._password_file.read_text(encoding="utf-8").strip()

    def start(self, settings: ServerSettings) -> ServerStatus:
        own_password = os.environ.get("NEO4J_PASSWORD")
        if own_password and len(own_password) < SHORTEST_PASSWORD:
            raise KeeError(
                f"NEO4J_PASSWORD is too short. Neo4j needs {SHORTEST_PASSWORD} characters or more."
            )
        with locked(self._home, self._progress):
            if not self._process():
                self._launch(settings)
            elif self._log.exists():  # the command that launched it may have been killed before it was up
                self._await_start(self._process)
            status = self.status()
            if own_password and status.password_file:
                self._change_password(str(status.bolt), own_password)
            return self.status()

    def stop(self) -> ServerStatus:
        if self._record_file.exists():
            with locked(self._home), self._progress.task("Stopping Neo4j"), suppress(psutil.NoSuchProcess):
                if process := self._process():
                    process.terminate()
                deadline = time.monotonic() + WAIT_SECONDS
                while self._process():
                    if time.monotonic() > deadline:
                        raise KeeError(f"Neo4j is still shutting down. See {self._log}.")
                    time.sleep(0.1)
        return self.status()

    def _launch(self, settings: ServerSettings) -> None:
        java = java_command(self._progress)
        bolt, http = _free_ports({"--bolt-port": settings.bolt_port, "--http-port": settings.http_port})
        with writing(self._home), self._progress.task("Starting Neo4j"):
            self._home.mkdir(exist_ok=True)
            self._home.chmod(0o700)
            with replacing(self._home / "conf" / "neo4j.conf") as draft:
                draft.write_text(
                    CONFIGURATION.format(host=HOST, bolt=bolt, http=http, cache_mb=settings.cache_mb)
                )
            self._log.write_bytes(b"")
            if not (self._home / "data" / "dbms" / "auth.ini").exists():
                self._set_first_password(java)
            folders = [f"--home-dir={self._home}", f"--config-dir={self._home / 'conf'}"]
            main = ["org.neo4j.server.CommunityEntryPoint", *folders, "--console-mode"]
            server = self._spawn([*java, f"-Xmx{settings.heap_mb}m", *main])
            try:
                write_record(self._record_file, {"pid": server.pid, "bolt": bolt, "http": http})
                self._await_start(lambda: server.poll() is None)
            except BaseException:
                server.kill()
                server.wait()
                raise

    def _await_start(self, is_alive: Callable[[], object]) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while b"INFO  Started." not in self._log.read_bytes():
            if not is_alive() or time.monotonic() > deadline:
                raise KeeError(f"Neo4j did not start. See {self._log}.")
            time.sleep(0.1)

    def _set_first_password(self, java: list[str]) -> None:
        """Java reads the arguments from a private file, so that no process list shows the password."""
        password, arguments = secrets.token_hex(16), self._home / "arguments"
        _write_private(self._password_file, password)
        _write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        try:
            if self._spawn([*java, "-XX:TieredStopAtLevel=1", f"@{arguments}"]).wait():
                raise KeeError(f"Neo4j's password could not be set. See {self._log}.")
        finally:
            arguments.unlink()

    def _change_password(self, address: str, password: str) -> None:
        """The user's own password replaces the generated one, and is stored nowhere."""
        from kee.graph.neo4j_connection import Connection

        generated = self._password_file.read_text(encoding="utf-8").strip()
        if password != generated:
            with closing(Connection(address, USERNAME, generated)) as connection:
                connection.write(load_query("neo4j/change_password"), old=generated, new=password)
            self._password_file.unlink()

    def _spawn(self, command: list[str]) -> "subprocess.Popen[bytes]":
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        with self._log.open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self._home,
                env={**inherited, "NEO4J_HOME": str(self._home), "NEO4J_CONF": str(self._home / "conf")},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _record(self) -> dict[str, Any]:
        return read_record(self._record_file, "Delete it.")

    def _process(self) -> psutil.Process | None:
        """The recorded id may since have gone to another program, or belong to a copied workspace."""
        if self._record_file.exists():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(self._record()["pid"])
                if "--console-mode" in process.cmdline() and self._home.samefile(process.cwd()):
                    return process
        return None


def _write_private(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")


def _free_ports(wanted: dict[str, int]) -> list[int]:
    with ExitStack() as listeners:
        ports = []
        for option, port in wanted.items():
            try:
                ports.append(listeners.enter_context(socket.create_server((HOST, port))).getsockname()[1])
            except OSError:
                raise KeeError(
                    f"Port {port} is taken. Name another with {option}; 0 picks a free one."
                ) from None
        return ports
