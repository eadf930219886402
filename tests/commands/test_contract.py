"""The commands, their Python twins and the documents agree."""

import dataclasses
import re
import subprocess
import sys
import typing
from pathlib import Path

import click
import pytest

from kee import Workspace
from kee.cli import main

ROOT = Path(__file__).parents[2]
HEAVY = set("gensim ladybug neo4j nltk numba numpy pyarrow regex rich scipy spacy torch".split())  # noqa: SIM905


def leaves(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from leaves(command, f"{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(leaves(main))


def documented(name):
    """The twin and the JSON keys in the command's row."""
    row = re.search(
        rf"(?m)^\| `kee {name}\b.*?` \| `(\w+)` \|(.*?)\|", (ROOT / "docs/commands.md").read_text()
    )
    assert row, f"docs/commands.md has no row for kee {name}"
    return row[1], set(re.findall(r"`(\w+)`", row[2]))


def blocks(page, language):
    return re.findall(rf"(?s)```{language}[^\n]*\n(.*?)```", (ROOT / page).read_text())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_help_json_a_twin_and_a_row(cli, name):
    twin, _ = documented(name)
    assert twin == name.replace(" ", "_")
    assert callable(getattr(Workspace, twin))
    assert COMMANDS[name].help
    assert "--json" in cli.text(*name.split(), "--help")


def test_json_is_the_twins_result_under_the_documented_keys(cli, workspace, project, monkeypatch):
    monkeypatch.chdir(project)
    Path("grid.toml").write_text(*blocks("docs/experiments.md", "toml"))
    printed = {name: set() for name in COMMANDS}
    for name, arguments in (
        ("ingest", "--kb thesaurus --source thesaurus.csv"),
        ("stats", ""),
        ("paths", "cat owl"),
        ("neo4j status", ""),
        ("neo4j stop", ""),
        ("train", "corpus.txt --dim 8"),
        ("constraints", "--out constraints.txt"),
        ("audit", ""),
        ("similar", "cat"),
        ("similar", "cat dog"),
        ("export", "--out vectors.txt"),
        ("retrofit", "vectors.txt --model retrofitted"),
        ("fit", "--hidden 2 --epochs 1 --pairs 20"),
        ("evaluate", "--dataset starter"),
        ("evaluate", "--dataset pairs.tsv"),
        ("explain", "1a --dataset starter"),
        ("experiment", "grid.toml --out results --seeds 1"),
    ):
        printed[name] |= cli.json(*name.split(), *arguments.split()).keys()
    # These take long or need other programs, so their own tests run them.
    for name in ("pipeline", "mine", "neo4j start", "answer", "resolve"):
        result = typing.get_type_hints(getattr(Workspace, documented(name)[0]))["return"]
        printed[name] = {entry.name for entry in dataclasses.fields(result)}
    assert printed == {name: documented(name)[1] for name in COMMANDS}
    assert cli.json("stats") == dataclasses.asdict(workspace.stats())
    assert cli.json("query", "RETURN 1 AS one") == workspace.query("RETURN 1 AS one") == [{"one": 1}]


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "kee", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & HEAVY


def test_shared_options_stand_before_or_after_the_command(cli, project, tmp_path):
    cli.text(
        "--workspace", tmp_path / "other", "ingest", "--kb", "own", "--source", project / "thesaurus.csv"
    )
    assert cli.json("stats", "--workspace", tmp_path / "other")["facts"] == 4
    assert cli.json("stats")["facts"] == 0
