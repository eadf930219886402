"""What only a server has: other people's data, edits by hand, addresses, and a connection that can fail."""

import socket
import threading
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import numpy as np
import pytest

from kee import KeeError, Workspace

FOREIGN = """
MATCH (n) WHERE n.owner = 'them'
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties,
       COLLECT { MATCH (n)-[r]-() RETURN [elementId(r), properties(r)] ORDER BY elementId(r) } AS edges
ORDER BY id
"""
WORDS = [f"w{number}" for number in range(40)]


@pytest.fixture
def train(workspace, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n".join(map(" ".join, np.random.default_rng(1).choice(WORDS, (400, 20)))))

    def run(kb="all"):
        workspace.train(corpus, kb, dim=16, threads=1, sample=0)
        return workspace.vectors()

    return run


def test_other_peoples_nodes_and_edges_are_neither_changed_nor_counted(browser, workspace, ingest, train):
    browser.write(
        "CREATE (:Word {name: 'w1', owner: 'them'})-[:IsA {kb: 'mine'}]->(:Word {name: 'w9', owner: 'them'}),"
        "(:Word {name: 'lonely', owner: 'them'}), (:Synset {name: 'set', owner: 'them'})"
    )
    ingest("mine", "w1,IsA,w2", "w3,IsA,w4")
    browser.write("MATCH (w:Word {name: 'w3'}) CREATE (:Person {owner: 'them'})-[:Likes]->(w)")
    before = browser.rows(FOREIGN)
    assert (workspace.stats().facts, workspace.stats().words) == (2, 4)
    assert not workspace.paths("w1", "w9").paths
    train("none")
    assert workspace.export(format="graph").words == 4
    ingest("mine", "w1,IsA,w5")
    workspace.ingest("mine", remove=True)
    assert browser.rows(FOREIGN) == before
    assert browser.rows("MATCH (n) WHERE n.owner IS NULL RETURN n.name AS name") == [{"name": "w3"}]


def test_an_edge_added_or_deleted_in_browser_changes_the_next_training(browser, workspace, ingest, train):
    ingest("mine", "w1,Synonym,w2", "w5,Synonym,w6")
    first = train()
    browser.write("MATCH (a:Word {name: 'w1'}), (b:Word {name: 'w5'}) CREATE (a)-[:Synonym]->(b)")
    added = train()
    assert workspace.stats().knowledge_bases["manual"].facts == 1
    assert workspace.paths("w1", "w5").paths[0].steps[0].kb == "manual"
    assert added.neighbours("w1", 3)[0][0] in ("w2", "w5", "w6")
    assert added.cosine("w1", "w5") > first.cosine("w1", "w5")
    assert np.array_equal(train("mine").matrix, first.matrix)

    browser.write("MATCH (:Word {name: 'w1'})-[r]-() DELETE r")
    deleted = train()
    assert deleted.cosine("w1", "w2") < first.cosine("w1", "w2")
    ingest("mine", "w5,Synonym,w6")
    assert np.array_equal(train().matrix, deleted.matrix)


def test_an_open_finder_follows_an_ingest(browser, workspace, ingest):
    ingest("mine", "cat,IsA,pet", "dog,IsA,pet")
    with workspace.path_finder() as finder:
        assert finder.paths("cat", "dog").paths[0].nodes == ["cat", "pet", "dog"]
        ingest("mine", "cat,IsA,mammal", "dog,IsA,mammal")
        assert finder.paths("cat", "dog").paths[0].nodes == ["cat", "mammal", "dog"]


def test_an_edge_added_by_hand_outlasts_an_ingest(browser, ingest, edges):
    ingest("mine", "cat,IsA,pet", "dog,IsA,pet")
    browser.write("MATCH (a {name: 'cat'}), (b {name: 'dog'}) CREATE (a)-[:Fears]->(b)")
    ingest("mine", "oak,IsA,tree")
    assert edges() == ["cat,Fears,dog", "oak,IsA,tree"]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_both_engines_write_the_same_constraints(
    browser, workspace, ingest, ingest_wordnet, tmp_path, preset
):
    random, words = np.random.default_rng(1), [*WORDS, "dog", "hound", "canine", "animal"]
    relations = ["IsA", "Synonym", "Antonym", "RelatedTo", "Causes", "treats"]
    rows = [
        f"{a},{random.choice(relations)},{b},{random.integers(1, 4)}"
        for a, b in random.choice(words, (150, 2))
    ]
    (tmp_path / "corpus.txt").write_text(" ".join(words * 5))
    workspace.train(tmp_path / "corpus.txt", "none", dim=4, epochs=1, threads=1)
    files = []
    for address, seed in [(workspace.graph_address, 1), ("embedded", 1), ("embedded", 2)]:
        workspace.graph_address = address
        ingest("mine", *rows)
        ingest_wordnet()
        assert workspace.constraints(tmp_path / "out.txt", preset=preset, seed=seed).constraints > 100
        files.append(
            ((tmp_path / "out.txt").read_bytes(), [workspace.paths("dog", word) for word in WORDS[:9]])
        )
    assert files[0] == files[1] != files[2]


def test_vectors_on_the_nodes_give_the_models_neighbours(browser, cli, ingest, train):
    ingest("mine", *(f"{word},IsA,thing" for word in WORDS))
    vectors = train("none")
    for _ in range(2):
        assert cli.json("export", "--format", "graph")["words"] == len(WORDS)
    rows = cli.json(
        "query",
        "MATCH (w:Word {name: 'w0'}) CALL db.index.vector.queryNodes('kee_vector_default', 40, "
        "w.kee_vector_default) YIELD node, score RETURN node.name AS word, 2 * score - 1 AS cosine",
    )
    assert {row["word"]: row["cosine"] for row in rows[1:]} == pytest.approx(
        dict(vectors.neighbours("w0", 39)), abs=1e-5
    )


def test_the_embedded_graph_takes_no_vectors(cli, ingest, train):
    ingest("mine", "w1,IsA,w2")
    train("none")
    assert "Only Neo4j" in cli.error("export", "--format", "graph")


def test_a_query_is_held_to_the_limits(browser, cli, workspace, ingest, monkeypatch):
    ingest("mine", "cat,IsA,pet")
    monkeypatch.setattr("kee.graph.neo4j_store.MAX_QUERY_ROWS", 5)
    monkeypatch.setattr("kee.graph.neo4j_store.MAX_QUERY_SECONDS", 2)
    assert len(workspace.query("UNWIND range(1, 5) AS n RETURN n")) == 5
    assert "returns over" in cli.error("query", "UNWIND range(1, 6) AS n RETURN n")
    with workspace._connect() as store, pytest.raises(KeeError, match="returns over"):
        store.run_rule("UNWIND range(1, 6) AS n RETURN n", None)
    monkeypatch.setattr("kee.graph.neo4j_store.MAX_QUERY_SECONDS", 0.1)
    endless = (
        "UNWIND range(1, 999999) AS a UNWIND range(1, 999999) AS b MATCH (n) RETURN count(a + b + id(n))"
    )
    assert "longer than is allowed" in cli.error("query", endless)


def test_a_routing_address_works_as_a_direct_one(browser, workspace, ingest, edges):
    workspace.graph_address = workspace.graph_address.replace("bolt:", "neo4j:")
    ingest("mine", "cat,IsA,pet", "dog,IsA,pet")
    assert edges() == ["cat,IsA,pet", "dog,IsA,pet"]
    assert workspace.paths("cat", "dog").paths


def test_a_wrong_password_is_named_and_never_shown(browser, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "a-wrong-secret")
    message = cli.error("stats")
    assert "refused the password" in message
    assert "secret" not in message


def test_a_server_that_is_down(cli):
    with closing(socket.socket()) as held:  # bound and not listening, so that the port is nobody else's
        held.bind(("127.0.0.1", 0))
        address = f"bolt://127.0.0.1:{held.getsockname()[1]}"
        assert f"No Neo4j answers at {address}" in cli.error("stats", "--graph", address)


@pytest.mark.parametrize("address", ["bolt://neo4j:secret@127.0.0.1:1", "secret", "bolt://127.0.0.1:99999"])
def test_a_refused_address_is_not_repeated(cli, address):
    message = cli.error("stats", "--graph", address)
    assert "--graph" in message
    assert "secret" not in message


@contextmanager
def failing_line(address, limit):
    """A relay to the server that goes dead for good once `limit` bytes have been sent through it."""
    listener, sockets, sent = socket.create_server(("127.0.0.1", 0)), [], [0]

    def cut():
        for each in [listener, *sockets]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def carry(source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sent[0] += len(data)
                if sent[0] > limit:
                    cut()
                target.sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", urlsplit(address).port))
                sockets.extend(ends)
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=carry, args=pair, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    try:
        yield f"bolt://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        cut()


def test_a_dropped_connection_loses_nothing(browser, cli, workspace, ingest, facts_file, edges, monkeypatch):
    monkeypatch.setattr("kee.graph.neo4j_connection.RETRY_SECONDS", 0)
    ingest("mine", "cat,IsA,pet")
    source = facts_file(*(f"w{number},link{number % 9},thing" for number in range(9000)))
    with failing_line(workspace.graph_address, 170_000) as address:
        assert "was lost" in cli.error("ingest", "--kb", "mine", "--source", source, "--graph", address)
    assert browser.rows("MATCH ()-[r]->() RETURN count(*) AS edges")[0]["edges"] > 1, "cut before any edge"
    assert Workspace().stats().facts == 1
    assert edges() == ["cat,IsA,pet"]
    assert workspace.ingest("mine", source).facts == workspace.stats().facts == 9000
