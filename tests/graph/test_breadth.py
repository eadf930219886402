"""The benchmark of every command keeps up with the commands. Nothing here is timed."""

import importlib
import shlex
from pathlib import Path
from unittest.mock import create_autospec

import pytest
from click.testing import CliRunner

from kee import Workspace
from kee.cli import main

WORDS = {"hub": "cat", "hub2": "dog", "word": "oak", "word2": "elm"}


@pytest.fixture
def breadth(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("breadth")


def test_every_command_has_a_row(breadth, monkeypatch):
    assert breadth.untimed_commands() == []
    monkeypatch.setattr(breadth, "CASES", {name for name in breadth.CASES if name != "neo4j stop"})
    assert breadth.untimed_commands() == ["neo4j stop"]


def test_each_rows_command_and_twin_call_the_same_method(breadth, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in breadth.INPUTS:
        Path(name).write_text("text")
    twin = create_autospec(Workspace, instance=True)
    monkeypatch.setattr("kee.cli.app.Workspace", lambda *_: twin)
    timed = {case.command.split()[0] for case in breadth.CASES.values() if case.twin}
    assert timed == set(main.commands)
    for case in (case for case in breadth.CASES.values() if case.twin):
        twin.method_calls.clear()
        CliRunner().invoke(main, shlex.split(case.command.format(**WORDS)))
        case.twin(twin, **WORDS)
        by_command, by_twin = (call[0].removesuffix("_files") for call in twin.method_calls)
        assert by_command == by_twin, case.name
