"""Kills, races and damage, on real processes."""

import gzip
import subprocess
import sys

import pytest

from kee import Workspace

OLD = ["cat,IsA,pet", "dog,IsA,pet"]
NEW = ["cat,Desires,milk", "oak,IsA,tree", "rain,Causes,wet"]
# An ingest that dies, with no clean-up, just after its Nth call of a function that changes what is stored.
DYING_INGEST = """
import os, sys
from pathlib import Path
import ladybug
from kee import Workspace
from kee.graph.neo4j_connection import Connection

left = int(sys.argv[2])

def mortal(function):
    def call(*arguments, **options):
        global left
        value = function(*arguments, **options)
        if not (left := left - 1):
            os._exit(9)
        return value
    return call

for owner, name in [
    (ladybug.Connection, "execute"), (Path, "replace"),
    (Connection, "write"), (Connection, "write_in_batches")
]:
    setattr(owner, name, mortal(getattr(owner, name)))
Workspace().ingest("mine", sys.argv[1])
"""


def test_an_ingest_killed_after_any_write_leaves_one_whole_knowledge_base(
    engine, workspace, ingest, facts_file, edges
):
    source, outcomes = facts_file(*NEW), []
    ingest("mine", *OLD)
    while code := subprocess.run(
        [sys.executable, "-c", DYING_INGEST, source, str(len(outcomes) + 1)]
    ).returncode:
        assert code == 9
        facts, joined = workspace.stats().facts, bool(workspace.paths("cat", "dog").paths)
        outcomes.append(edges())
        assert (outcomes[-1], facts, joined) in [(OLD, 2, True), (NEW, 3, False)]
        if outcomes[-1] == NEW:
            ingest("mine", *OLD)
    assert OLD in outcomes
    assert NEW in outcomes
    assert edges() == NEW
    assert workspace.query("MATCH (w:Word) RETURN count(*) AS words") == [{"words": 6}]
    assert not list(workspace.path.rglob(".draft*"))


def test_processes_that_race_on_one_workspace_all_finish_whole(engine, cli, workspace, ingest, facts_file):
    def rows(tag):
        return [f"w{number},IsA,{tag}{number % 50}" for number in range(3000)]

    ingest("same", *rows("old"))
    writers = [
        cli.start("ingest", "--kb", kb, "--source", facts_file(*rows(tag)))
        for kb, tag in [("same", "a"), ("same", "b"), ("other", "c")]
    ]
    while any(writer.poll() is None for writer in writers):
        assert workspace.stats().knowledge_bases["same"].facts == 3000
        assert workspace.paths("w1", "w51").paths
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 3
    tags = workspace.query("MATCH ()-[r]->(b) RETURN left(b.name, 1) AS tag, count(*) AS n ORDER BY tag")
    assert tags in ([{"tag": tag, "n": 3000}, {"tag": "c", "n": 3000}] for tag in "ab")
    assert workspace.query("MATCH (w:Word) RETURN count(*) AS words") == [{"words": 3100}]


def test_half_a_gzip_file_leaves_the_earlier_facts(engine, cli, ingest, edges, tmp_path):
    ingest("conceptnet-like", *OLD)
    row = '/a/[/r/IsA/,x]\t/r/IsA\t/c/en/w{}\t/c/en/thing\t{{"weight": 1.0}}\n'
    packed = gzip.compress("".join(map(row.format, range(20_000))).encode())
    (tmp_path / "half.csv.gz").write_bytes(packed[: len(packed) // 2])
    assert "cut short" in cli.error("ingest", "--kb", "conceptnet-like", "--source", tmp_path / "half.csv.gz")
    assert edges() == OLD


@pytest.mark.parametrize("share_kept", [0, 0.5, None])
def test_a_damaged_or_deleted_cache_is_built_again(workspace, ingest, edges, share_kept):
    ingest("mine", *OLD)
    workspace.paths("cat", "dog")
    files = list(workspace.path.glob("knowledge/cache/*"))
    assert len(files) == 2
    for file in files:
        content = file.read_bytes()
        file.unlink()
        if share_kept is not None:
            file.write_bytes(content[: int(share_kept * len(content))])
    assert edges() == OLD
    assert workspace.paths("cat", "dog").paths


def test_damaged_facts_are_named_and_can_be_ingested_again(cli, workspace, ingest, edges):
    ingest("mine", *OLD)
    (workspace.path / "knowledge" / "mine.parquet").write_bytes(b"PAR1")
    assert "Ingest 'mine' again" in cli.error("stats")
    ingest("mine", *NEW)
    assert edges() == NEW


def test_an_open_finder_outlasts_an_ingest_by_another(workspace, ingest, facts_file):
    ingest("mine", *OLD)
    with workspace.path_finder() as finder:
        Workspace(workspace.path).ingest("mine", facts_file(*NEW))
        assert finder.paths("cat", "dog").paths
    assert not workspace.paths("cat", "dog").paths
