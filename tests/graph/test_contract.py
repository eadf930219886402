"""What every engine must do alike."""

import numpy as np
import pytest

from kee import KeeError
from kee.facts import make_facts
from kee.graph.embedded_loading import MAX_TABLES
from kee.limits import MAX_TERM_BYTES

pytestmark = pytest.mark.usefixtures("engine")
PAIRS = "MATCH (a:Word)-[r]->(b:Word) WHERE chosen(r) RETURN a.name + ' ' + b.name AS pair"


def test_an_empty_graph(cli):
    assert cli.json("stats")["facts"] == 0
    assert "graph is empty" in cli.text("stats")
    assert "graph is empty" in cli.error("paths", "cat", "dog")


def test_stats_count_each_knowledge_base_and_relation(cli, engine, ingest, ingest_wordnet):
    ingest("pets", "cat,IsA,pet", "dog,IsA,pet", "cat,Desires,milk")
    ingest_wordnet()
    assert cli.json("stats") == {
        "engine": engine,
        "words": 7,
        "synsets": 3,
        "facts": 9,
        "knowledge_bases": {
            "pets": {"facts": 3, "relations": {"IsA": 2, "Desires": 1}},
            "wordnet": {"facts": 6, "relations": {"Sense": 4, "Hypernym": 2}},
        },
    }


def test_replacing_or_removing_one_knowledge_base_leaves_the_others(workspace, ingest, edges):
    ingest("one", "cat,IsA,pet", "cat,Desires,milk")
    ingest("other", "cat,IsA,pet", "dog,IsA,pet")
    ingest("one", "fish,IsA,pet")
    assert edges() == ["cat,IsA,pet", "dog,IsA,pet", "fish,IsA,pet"]
    workspace.ingest("other", remove=True)
    assert edges() == ["fish,IsA,pet"]
    assert workspace.query("MATCH (w:Word) RETURN w.name AS n ORDER BY n") == [{"n": "fish"}, {"n": "pet"}]


def test_nodes_edges_and_paths_come_back_as_plain_values(cli, ingest):
    ingest("pets", "cat,IsA,pet,2.5")
    edge = {"relation": "IsA", "kb": "pets", "weight": 2.5, "count": 1}
    assert cli.json("query", "MATCH p = (a:Word)-[r]->(:Word) RETURN a, r, p, sum(r.count) AS n") == [
        {"a": {"name": "cat"}, "r": edge, "p": [{"name": "cat"}, edge, {"name": "pet"}], "n": 1}
    ]
    assert cli.text("query", "MATCH ()-[r:Absent|Missing]->() RETURN r") == "No rows.\n"


def test_roles_keep_facts_apart(workspace):
    roles = ["active-negative", "active-positive"]
    facts = make_facts(["eat"] * 2, "Causes", ["full"] * 2, cause_role=roles, effect_role=roles, count=[1, 7])
    with workspace._connect() as store:
        store.replace("causecom", facts, {})
    rows = workspace.query("MATCH ()-[r:Causes]->() RETURN r.cause_role AS role, r.count AS n ORDER BY n")
    assert rows == [{"role": roles[0], "n": 1}, {"role": roles[1], "n": 7}]
    assert [path.steps[0].effect_role for path in workspace.paths("eat", "full").paths] == roles


def test_users_text_stays_text(workspace, ingest, edges):
    relations = [
        "Word",
        "MATCH",
        "order",
        "OtherRelation",
        "`]->() DETACH DELETE n //",
        "a\\u0060b",
        "$kb {0}",
    ]
    rows = [f"crohn's,{relation},café au lait" for relation in relations] + ["b12,treats,'}) return 1 //"]
    ingest("odd", *rows)
    assert edges() == sorted(rows)
    assert workspace.query("MATCH (a)-[:Word]->() RETURN a.name AS head") == [{"head": "crohn's"}]
    assert {path.steps[0].relation for path in workspace.paths("Crohn’s", "CAFÉ au_lait", top=9).paths} == {
        *relations
    }


def test_a_relation_is_one_whatever_its_case(ingest, edges):
    ingest("one", "aspirin,Treats,pain")
    ingest("other", "rest,TREATS,fatigue")
    assert edges() == ["aspirin,Treats,pain", "rest,Treats,fatigue"]


def test_more_relations_than_the_embedded_engine_has_tables(workspace, ingest, edges):
    rows = [f"a,link{number},b" for number in range(MAX_TABLES + 3)]
    ingest("many", *rows)
    assert edges() == sorted(rows)
    query = f"MATCH (a)-[r:link{MAX_TABLES + 2}]->() RETURN type(r) AS relation"
    assert workspace.query(query) == [{"relation": f"link{MAX_TABLES + 2}"}]


def test_a_name_past_the_limit_is_refused_and_nothing_is_lost(ingest, edges):
    ingest("pets", "cat,IsA,pet")
    with pytest.raises(KeeError, match="Shorten it"):
        ingest("pets", f"{'a' * (MAX_TERM_BYTES + 1)},IsA,pet")
    assert edges() == ["cat,IsA,pet"]


def test_chosen_keeps_to_the_knowledge_bases_asked_for(workspace, ingest):
    ingest("one", "cat,IsA,pet")
    ingest("other", "oak,IsA,tree")
    with workspace._open_graph() as store:
        for kbs, pairs in [(None, ["cat pet", "oak tree"]), (["other"], ["oak tree"]), ([], [])]:
            assert sorted(store.run(PAIRS, kbs)["pair"].to_pylist()) == pairs
        assert store.run("RETURN 'chosen(r)' AS text")["text"].to_pylist() == ["chosen(r)"]


def test_unlinked_agrees_with_a_set_of_pairs(workspace, ingest, ingest_wordnet):
    random = np.random.default_rng(1)
    words = [*(f"w{number}" for number in range(20)), "dog", "hound", "absent"]
    linked = {(words[one], words[other]) for one, other in random.integers(0, 20, (60, 2))}
    ingest("random", *(f"{one},IsA,{other}" for one, other in linked))
    ingest_wordnet()
    first, second = np.divmod(np.arange(len(words) ** 2), len(words))
    with workspace._open_graph() as store:
        for kbs, joined in [(["random"], linked), (None, {*linked, ("dog", "hound")})]:
            expected = [a != b and not {(a, b), (b, a)} & joined for a in words for b in words]
            assert store.unlinked(words, first, second, kbs).tolist() == expected


REFUSED = [
    "CREATE (:Word {name: 'new'})",
    "MATCH (n) DETACH DELETE n",
    "MATCH ()-[r:IsA]->() SET r.weight = 0",
    "MATCH (n) RETURN n; MATCH (n) DETACH DELETE n",
    "DROP TABLE IsA",
    "DROP INDEX kee_Word_name",
    "CREATE USER guest SET PASSWORD 'long enough'",
    "COPY (MATCH (n) RETURN n.name) TO 'copy.csv'",
    "MATCH (n RETURN",
    "",
]


def test_a_query_that_writes_or_is_broken_is_refused(cli, workspace, ingest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ingest("pets", "cat,IsA,pet,2")
    for cypher in REFUSED:
        with pytest.raises(KeeError):
            workspace.query(cypher)
    assert "only queries that read" in cli.error("query", REFUSED[0])
    assert cli.json("query", "MATCH ()-[r]->() RETURN r.weight AS weight") == [{"weight": 2}]
    assert workspace.query("MATCH (n:Word) RETURN count(*) AS words") == [{"words": 2}]
    assert not (tmp_path / "copy.csv").exists()


def test_a_query_from_a_word_processor_finds_its_words(workspace, ingest):
    ingest("food", "café,IsA,place")
    typed = "MATCH\u00a0(a {name: ‘cafe\u0301’})-->(b) RETURN b.name AS name"
    assert workspace.query(typed) == [{"name": "place"}]
