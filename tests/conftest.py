import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from kee import Workspace
from kee.cli import main

# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

_EXAMPLES = 50 * int(os.environ.get("KEE_TEST_ROUNDS", "1"))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=_EXAMPLES, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="For machines that have every tool.")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, which --fail-on-skip forbids.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _private_environment(monkeypatch, tmp_path):
    for name in ("KEE_GRAPH", "KEE_DATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("KEE_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def workspace():
    return Workspace()


class Command:
    """Runs `kee` on the same folder as the `workspace` fixture."""

    def text(self, *arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), prog_name="kee", catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def error(self, *arguments):
        """The one line that a refused command ends with."""
        result = CliRunner().invoke(main, list(map(str, arguments)), prog_name="kee", catch_exceptions=False)
        assert result.exit_code != 0
        assert result.stdout == ""
        assert result.stderr.splitlines()[-1].startswith("Error: ")
        return result.stderr.splitlines()[-1]

    def start(self, *arguments, env=None, **options):
        """A real process, for tests that kill or race it."""
        command = [sys.executable, "-m", "kee", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env={**os.environ, **(env or {})}, **pipes, **options)


@pytest.fixture
def cli():
    return Command()
