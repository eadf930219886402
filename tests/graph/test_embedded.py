"""What only the embedded engine does: caches that grow by a copy, and users' queries in a process apart."""

import shutil
import signal
import time

import psutil
import pyarrow as pa
import pytest

from kee import KeeError, Workspace
from kee.facts import SYNSET, make_facts
from kee.graph.fact_files import read_facts

LARGE = [f"w{number},{('IsA', 'PartOf', 'odd|name')[number % 3]},w{number // 3}" for number in range(1, 60)]
ENDLESS = "UNWIND range(1, 10000000000) AS x RETURN count(x)"


@pytest.fixture
def copying(monkeypatch):
    """Small graphs take the way of large ones. Gives the knowledge bases that were read again."""
    monkeypatch.setattr("kee.graph.embedded_caches.SLOW_TO_BUILD", 50)
    read = []
    monkeypatch.setattr(
        "kee.graph.embedded.read_facts", lambda path: read.append(path.stem) or read_facts(path)
    )
    return read


def caches(workspace):
    return sorted(workspace.path.glob("knowledge/cache/*.l*[gs]"))


def test_a_small_ingest_reads_no_other_facts_and_gives_the_graph_of_a_whole_build(
    workspace, ingest, edges, copying
):
    def seen():
        nodes = workspace.query("MATCH (n) RETURN label(n) AS label, n.name AS name ORDER BY name")
        return nodes, edges(), workspace.stats(), [workspace.paths("new", f"w{n}", top=9) for n in (1, 5, 40)]

    ingest("large", *LARGE)
    ingest("small", "gone,IsA,w1", "w2,Treats,w3")
    words = make_facts(
        ["new", "w5", "w7", "a"], ["IsA", "odd|name", "Cures", "IsA"], ["w1", "new", "w7", "new"]
    )
    with workspace._connect() as store:  # IsA has so far joined only words
        store.replace(
            "small", pa.concat_tables([words, make_facts(["new"], "IsA", ["s"], tail_label=SYNSET)]), {}
        )
    grown = seen()
    assert copying == []
    assert (grown[2].facts, grown[2].words, grown[2].synsets) == (64, 62, 1)
    for file in caches(workspace):
        file.unlink()
    workspace._latest.clear()
    assert seen() == grown
    assert "large" in copying


def test_the_caches_to_start_from_are_kept_only_while_they_can_serve(workspace, ingest, edges, copying):
    ingest("large", *LARGE)
    alone = caches(workspace)
    ingest("small", "a,IsA,b")
    assert len(caches(workspace)) == 4
    workspace.ingest("small", remove=True)
    assert (caches(workspace), copying) == (alone, [])
    for file in alone:
        file.write_bytes(b"damaged")
    ingest("small", "a,IsA,c")
    assert edges() == sorted([*LARGE, "a,IsA,c"])
    ingest("large", "x,IsA,y")
    assert len(caches(workspace)) == 2


def test_changed_bytes_in_a_cache_are_noticed(workspace, ingest):
    ingest("mine", "kitten,IsA,pet")
    for file in caches(workspace):
        file.write_bytes(file.read_bytes().replace(b"kitten", b"mitten"))
    assert workspace.query("MATCH (a)-->() RETURN a.name AS name") == [{"name": "kitten"}]
    assert workspace.paths("kitten", "pet").paths


def test_look_ups_need_no_room_in_the_workspace(workspace, ingest, edges):
    ingest("mine", "cat,IsA,pet")
    shutil.rmtree(workspace.path / "knowledge" / "cache")
    (workspace.path / "knowledge" / "cache").touch()  # unlike a file mode, this stops root too
    assert (workspace.stats().words, edges()) == (2, ["cat,IsA,pet"])


def test_a_damaged_knowledge_base_can_be_removed(workspace, ingest, edges):
    ingest("mine", "cat,IsA,pet")
    ingest("other", "oak,IsA,tree")
    (workspace.path / "knowledge" / "other.parquet").write_bytes(b"PAR1")
    workspace.ingest("other", remove=True)
    assert edges() == ["cat,IsA,pet"]


def test_look_ups_build_nothing_and_see_the_ingest_of_another(workspace, ingest, facts_file, edges, copying):
    ingest("mine", "cat,IsA,pet")
    assert (workspace.stats().facts, edges()) == (1, ["cat,IsA,pet"])
    Workspace().ingest("mine", facts_file("oak,IsA,tree", "elm,IsA,tree"))
    assert (workspace.stats().facts, edges()) == (2, ["elm,IsA,tree", "oak,IsA,tree"])
    assert workspace.paths("oak", "elm").paths
    assert copying == []


@pytest.mark.parametrize(
    ("limit", "value", "cypher", "message"),
    [
        ("MAX_QUERY_ROWS", 3, "MATCH (a), (b) RETURN a.name, b.name", "returns over"),
        ("MAX_QUERY_SECONDS", 0.3, ENDLESS, "ran for over"),
        ("MAX_QUERY_BYTES", 150 << 20, ENDLESS, "GiB of memory"),
    ],
)
def test_a_runaway_query_is_stopped_and_the_next_is_answered(
    workspace, ingest, edges, monkeypatch, tmp_path, limit, value, cypher, message
):
    monkeypatch.setattr(f"kee.graph.embedded_process.{limit}", value)
    ingest("mine", "cat,IsA,pet")
    with pytest.raises(KeeError, match=message):
        workspace.query(cypher)
    assert edges() == ["cat,IsA,pet"]
    with workspace._open_graph() as store, pytest.raises(KeeError, match=message):
        store.run_rule(cypher, None)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_query_ends_with_its_command(cli, ingest, stop):
    ingest("mine", "cat,IsA,pet")
    with cli.start("query", ENDLESS) as command:
        while not (engines := psutil.Process(command.pid).children()) or engines[0].memory_info().rss < 1e8:
            time.sleep(0.02)
        command.send_signal(stop)
        assert "Traceback" not in command.communicate()[1]
    while engines[0].is_running() and engines[0].status() != psutil.STATUS_ZOMBIE:
        assert engines[0].memory_info().rss < 2e9
        time.sleep(0.02)
