import math
from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.graph.routes import HUB_COST
from kee.inflections import ENDINGS, lemmas_of, possible_lemmas


def routes(found):
    return [" ".join(path.nodes) for path in found.paths]


def test_a_step_tells_direction_relation_weight_and_source(engine, cli, ingest):
    ingest("weather", "rain,Causes,wet,3")
    ingest("chores", "towel,UsedFor,wet")
    (path,) = cli.json("paths", "rain", "towel")["paths"]
    assert [list(step.values())[:6] for step in path["steps"]] == [
        ["rain", "Causes", "wet", True, 3, "weather"],
        ["towel", "UsedFor", "wet", False, 1, "chores"],
    ]
    assert "rain -[Causes 3 weather]-> wet <-[UsedFor 1 chores]- towel" in cli.text("paths", "rain", "towel")
    assert cli.json("paths", "rain", "towel", "--kb", "weather")["paths"] == []
    assert cli.json("paths", "rain", "towel", "--hops", 1)["paths"] == []


def test_no_path_is_an_answer(engine, cli, ingest):
    ingest("chain", "a,IsA,b", "b,IsA,c", "c,IsA,d", "d,IsA,e")
    assert cli.json("paths", "a", "d")["paths"][0]["nodes"] == list("abcd")
    assert cli.json("paths", "a", "e") == {"start": ["a"], "end": ["e"], "paths": []}
    assert cli.text("paths", "a", "e") == "No path between a and e.\n"
    assert "does not know the second word" in cli.text("paths", "a", "zebra")
    assert "does not know either word" in cli.text("paths", "", "'})")
    assert "from 1 to 3" in cli.error("paths", "a", "e", "--hops", 4)
    assert "no knowledge base 'other'" in cli.error("paths", "a", "e", "--kb", "other")


def test_a_hub_loses_to_a_longer_way(engine, workspace, ingest):
    ways = ["a,IsA,thing", "b,IsA,thing", "a,IsA,x", "x,IsA,y", "b,IsA,y"]
    ingest("mine", *ways)
    assert routes(workspace.paths("a", "b")) == ["a thing b", "a x y b"]
    ingest("mine", *ways, *(f"w{number},IsA,thing" for number in range(300)))
    assert routes(workspace.paths("a", "b")) == ["a x y b", "a thing b"]


def test_inflected_words_find_their_lemma(engine, workspace, ingest):
    rows = [
        "mice,FormOf,mouse",
        "mouse,CapableOf,run",
        "news,IsA,report",
        "new,Antonym,old",
        "cats,IsA,musical",
    ]
    ingest("mine", *rows, *(f"cat,Desires,{wish}" for wish in ("milk", "fish", "sun", "sleep", "mouse")))
    with workspace.path_finder() as finder:
        assert routes(finder.paths("Mice", "running")) == ["mouse run"]
        assert finder.paths("cats", "news").start == ["cats", "cat"]
        assert finder.paths("cats", "news").end == ["news"]
        assert routes(finder.paths("mice", "mouse")) == ["mouse"]


def test_paths_lead_through_synsets(engine, workspace, ingest_wordnet):
    ingest_wordnet()
    assert routes(workspace.paths("hound", "dog")) == ["hound wn31:dog.n.01 dog"]
    assert routes(workspace.paths("dog", "canine")) == ["dog wn31:dog.n.01 wn31:canine.n.01 canine"]


def test_the_steps_to_the_two_words_senses_are_no_hops(engine, workspace, ingest_wordnet):
    ingest_wordnet()
    (path,) = workspace.paths("dog", "animal", hops=2).paths
    assert [step.relation for step in path.steps] == ["Sense", "Hypernym", "Hypernym", "Sense"]
    assert [step.forward for step in path.steps] == [True, True, True, False]
    assert path.cost == pytest.approx(4 * 1.5 + HUB_COST * math.log2(3 * 3 * 2))
    assert routes(workspace.paths("dog", "wn31:dog.n.01")) == ["dog wn31:dog.n.01"]
    with workspace.path_finder() as finder:
        assert finder.distance("dog", "animal") == (2, pytest.approx(path.cost))
        for word, hops in {"hound": 1, "canine": 1, "animal": 2}.items():
            assert finder.distance("dog", word)[0] == hops
            assert len(finder.paths("dog", word, hops=1).paths) == (hops == 1)


def test_the_pruned_search_finds_what_trying_every_route_does(engine, workspace, ingest, monkeypatch):
    monkeypatch.setattr("kee.graph.routes.FIRST_BATCH_EDGES", 3)
    random, words = np.random.default_rng(1), [f"w{number}" for number in range(25)]
    ends = (random.random((110, 2)) ** 2 * len(words)).astype(int)
    facts = {(words[a], words[b]): float(random.choice([0.5, 1, 4])) for a, b in ends if a != b}
    ingest("random", *(f"{a},IsA,{b},{weight}" for (a, b), weight in facts.items()))
    degrees = Counter(word for pair in facts for word in pair)

    def costs(start, end):
        yield from (1 + 1 / (1 + facts[pair]) for pair in [(start, end), (end, start)] if pair in facts)
        for middle in (way for n in (1, 2) for way in permutations(set(words) - {start, end}, n)):
            steps = pairwise([start, *middle, end])
            weights = [max(facts.get((a, b), 0), facts.get((b, a), 0)) for a, b in steps]
            if all(weights):
                hubs = sum(HUB_COST * math.log2(degrees[word]) for word in middle)
                yield hubs + sum(1 + 1 / (1 + weight) for weight in weights)

    with workspace.path_finder() as finder:
        for top in [1, 3, 10, 50] * 8:
            start, end = random.choice(words, 2, replace=False).tolist()
            found = finder.paths(start, end, top).paths
            assert [path.cost for path in found] == pytest.approx(sorted(costs(start, end))[:top])
            assert all(facts[step.head, step.tail] == step.weight for path in found for step in path.steps)


@given(st.text("abdeilnsé '", max_size=4), st.sampled_from([ending for ending, _, _ in ENDINGS]))
def test_one_words_lemmas_are_those_of_a_column(stem, ending):
    assert lemmas_of(stem + ending) == possible_lemmas(pa.array([stem + ending]))["lemma"].to_pylist()
