"""Kills, races and damage, on both engines. tests/faults kills the embedded graph's writers too."""

import gzip
import itertools
import os
import random
import signal

import neo4j
import numpy as np
import pytest
from faults.harness import ROUNDS, Fork, run

from kee import Workspace
from kee.vectors import Vectors

OLD = ["cat,IsA,pet", "dog,IsA,pet"]
NEW = ["cat,Desires,milk", "oak,IsA,tree", "rain,Causes,wet"]


@pytest.fixture(autouse=True)
def _beside_the_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dying_after_statement(number):
    """Killed once the server has answered its Nth statement, whether or not that is committed."""

    def prepare():
        calls = itertools.count(1)

        def mortal(send):
            def call(*arguments, **options):
                (result := send(*arguments, **options)).peek()
                if next(calls) == number:
                    os.kill(os.getpid(), signal.SIGKILL)
                return result

            return call

        for owner in (neo4j.Session, neo4j.Transaction, neo4j.ManagedTransaction):
            owner.run = mortal(owner.run)

    return prepare


def kills(command, record_property):
    """Yields after each kill: at every third statement, and in a campaign at each and at random times."""
    for number in itertools.count(1, 3 if ROUNDS == 1 else 1):
        if not (outcome := Fork(command, dying_after_statement(number)).wait()).killed:
            break
        yield record_property("case", "kills at a step")
    assert outcome.code == 0, outcome.errors
    yield
    for share in (random.Random(each).random() for each in range(ROUNDS // 3)):
        if Fork(command).kill_after(share * outcome.seconds).wait().killed:
            record_property("case", "kills at a random time")
        yield


def test_a_killed_ingest_leaves_one_whole_knowledge_base(
    browser, workspace, ingest, facts_file, edges, record_property
):
    command, outcomes = f"ingest --kb mine --source {facts_file(*NEW).name}", []
    ingest("mine", *OLD)
    for _ in kills(command, record_property):
        facts, joined = workspace.stats().facts, bool(workspace.paths("cat", "dog").paths)
        with workspace._connect() as store, store._loader._alone():
            pass  # the server frees a dead client's lock, though not in the same instant
        outcomes.append(edges())
        assert (outcomes[-1], facts, joined) in [(OLD, 2, True), (NEW, 3, False)]
        if outcomes[-1] == NEW:
            ingest("mine", *OLD)
    assert OLD in outcomes
    assert outcomes.count(NEW) > 1
    run(command)
    assert edges() == NEW
    assert browser.rows("MATCH (n) RETURN count(*) AS nodes") == [{"nodes": 6 + 1}]  # and one generation


def test_a_killed_export_leaves_the_old_vectors_or_the_new(
    browser, workspace, ingest, record_property, monkeypatch
):
    def store(*words):
        matrix = np.array([[1, len(words)]] * len(words), np.float32)
        Vectors(list(words), matrix, np.ones(len(words), np.int64)).save(workspace._model_file("default"))

    def indexed():
        query = "CALL db.index.vector.queryNodes('kee_vector_default', 9, [1.0, 1.0]) YIELD node "
        rows = browser.rows(query + "RETURN node.name AS word, node.kee_vector_default[1] AS mark")
        return {row["word"]: row["mark"] for row in rows}

    monkeypatch.setattr("kee.graph.neo4j_loading.VECTOR_BATCH", 1)
    ingest("mine", *OLD)
    old, new, outcomes = {"cat": 3, "dog": 3, "pet": 3}, {"cat": 2, "dog": 2}, []

    def begin():
        store(*old)
        workspace.export(format="graph")
        store(*new)

    begin()
    for _ in kills("export --format graph", record_property):
        outcomes.append(indexed())
        assert outcomes[-1] in (old, new)
        if outcomes[-1] == new:
            begin()
    assert old in outcomes
    monkeypatch.setattr("kee.graph.neo4j_loading.TRANSACTION_NUMBERS", 2)
    assert workspace.export(format="graph").words == 2
    assert indexed() == new


def test_processes_that_race_on_one_workspace_all_finish_whole(engine, workspace, ingest, facts_file):
    def rows(tag):
        return [f"w{number},IsA,{tag}{number % 50}" for number in range(1000)]

    ingest("same", *rows("old"))
    writers = [
        Fork(f"ingest --kb {kb} --source {facts_file(*rows(tag)).name}")
        for kb, tag in [("same", "a"), ("same", "b"), ("other", "c")]
    ]
    while any(writer.is_running() for writer in writers):
        assert workspace.stats().knowledge_bases["same"].facts == 1000
        assert workspace.paths("w1", "w51").paths
    assert [writer.wait().code for writer in writers] == [0] * 3
    tags = workspace.query("MATCH ()-[r]->(b) RETURN left(b.name, 1) AS tag, count(*) AS n ORDER BY tag")
    assert tags in ([{"tag": tag, "n": 1000}, {"tag": "c", "n": 1000}] for tag in "ab")
    assert workspace.query("MATCH (w:Word) RETURN count(*) AS words") == [{"words": 1100}]


def test_half_a_gzip_file_leaves_the_earlier_facts(engine, cli, ingest, edges, tmp_path):
    ingest("conceptnet-like", *OLD)
    row = '/a/[/r/IsA/,x]\t/r/IsA\t/c/en/w{}\t/c/en/thing\t{{"weight": 1.0}}\n'
    packed = gzip.compress("".join(map(row.format, range(20_000))).encode())
    (tmp_path / "half.csv.gz").write_bytes(packed[: len(packed) // 2])
    assert "cut short" in cli.error("ingest", "--kb", "conceptnet-like", "--source", tmp_path / "half.csv.gz")
    assert edges() == OLD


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
