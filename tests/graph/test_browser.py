"""Each query in docs/neo4j.md, on the real server."""

import numpy as np
import pytest
from browser_page import READY_QUERIES, logged_in

from kee.vectors import Vectors


@pytest.fixture
def graph(browser, workspace, ingest, ingest_wordnet):
    rows = [
        "cloud,Causes,rain,3",
        "rain,Causes,wet,2",
        "umbrella,RelatedTo,wet",
        "flood,IsA,wet",
        "dog,IsA,pet",
    ]
    ingest("mine", *rows)
    ingest_wordnet()
    matrix = np.array([[1, 0], [0.8, 0.6], [0.6, 0.8]], np.float32)
    Vectors(["dog", "hound", "pet"], matrix, np.ones(3, np.int64)).save(workspace._model_file("default"))
    workspace.export(format="graph")


def test_every_ready_query_gives_what_its_heading_says(graph, browser, workspace):
    def brief(row):
        return [part["name"] for part in row["path"][::2]] if "path" in row else list(row.values())

    queries = dict(READY_QUERIES)
    edit = queries.pop("Editing by hand")
    assert {heading: list(map(brief, workspace.query(cypher))) for heading, cypher in queries.items()} == {
        "A word's neighbourhood": [["rain", "cloud"], ["rain", "wet"]],
        "Paths between two words": [["rain", "wet", "umbrella"]],
        "Causes and effects": [["cloud", None, "rain", "mine"], ["rain", None, "wet", "mine"]],
        "The hypernym chain": [["dog", "wn31:dog.n.01", "wn31:canine.n.01", "wn31:animal.n.01"]],
        "What constrains a word": [
            ["wordnet", "Hypernym", 1, ["canine"]],
            ["mine", "IsA", 1, ["pet"]],
            ["wordnet", "Synonym", 1, ["hound"]],
        ],
        "Vector neighbours beside graph neighbours": [["hound", 0.8, []], ["pet", 0.6, ["IsA"]]],
    }
    browser.write(edit)
    assert workspace.stats().knowledge_bases["manual"].relations == {"Causes": 1}


def test_browser_logs_in_and_draws_words_by_name(graph, neo4j_server):
    with logged_in(neo4j_server) as page:
        assert page.draw(READY_QUERIES["A word's neighbourhood"]) == {"rain", "cloud", "wet"}
