"""What the sampler makes of a graph."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.constraint_pool import among, pair_keys
from kee.constraints.links import Partners

PRESETS = ["default", "paper"]


def nearer(rows):
    return [near for near, _ in rows]


def farther(rows):
    return [far for _, far in rows]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_seed_alone_decides_the_file(cli, public, tmp_path, preset):
    def written(seed):
        out = tmp_path / "out.txt"
        result = cli.json("constraints", "--model=plain", "--preset", preset, "--seed", seed, "--out", out)
        assert result["constraints"] == len(out.read_text().splitlines()) > 0
        return out.read_text()

    assert written(1) == written(1) != written(2)


def test_a_stranger_is_neither_the_word_nor_linked_to_it(workspace, write, vector_file, lines):
    workspace.retrofit(vector_file, "none", model="plain")
    workspace.ingest(
        "hub", write("hub.csv", "head,relation,tail\n" + "".join(f"w{n},IsA,dog\n" for n in range(120)))
    )
    for preset in PRESETS:
        rows = lines(preset=preset)
        assert len(rows) >= 100
        assert all(len(far) == 2 and far not in nearer(rows) for far in farther(rows))


def test_the_papers_wordnet_rules(public, lines):
    rows = [row for seed in range(4) for row in lines("wordnet", preset="paper", seed=seed)]
    assert ({"hot", "torrid"}, {"hot", "cold"}) in rows
    assert any(near == {"dog", "hound"} and "canine" in far for near, far in rows)
    assert any(near == {"wolf", "canine"} and far & {"animal", "beast"} for near, far in rows)
    outsiders = set().union(*(far for near, far in rows if near == {"dog", "wolf"})) - {"dog", "wolf"}
    assert outsiders and outsiders <= {"sofa", "couch", "settee", "chair", "canine"}


def test_only_the_paper_takes_negative_relations_for_links(public, lines):
    paper, default = lines("conceptnet", preset="paper"), lines("conceptnet")
    for pair in ({"day", "night"}, {"fish", "walk"}):
        assert pair in nearer(paper)
        assert pair not in nearer(default)
    assert {"day", "night"} in farther(default)
    assert {"dog", "dog_food"} in nearer(default)
    assert {"dog", "dog_food"} not in nearer(paper)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_cause_with_a_negated_side_is_no_link(public, lines, preset):
    assert sorted(map(sorted, nearer(lines("causecom", preset=preset)))) == [
        ["happy", "win"],
        ["hungry", "walk"],
    ]


def test_the_papers_rules_have_beta_and_no_margin(public):
    from kee.settings import TrainSettings
    from kee.workspace.constraints import Knowledge

    pool = public._sample_constraints(
        Knowledge(), public.vectors("plain").words, TrainSettings(preset="paper")
    ).pool
    assert {(rule.weight, rule.margin, rule.moves) for rule in pool.rules} == {(0.01, 0, (True,) * 4)}


def test_links_that_the_facts_imply(public, lines):
    rows = lines("wordnet")
    assert {"dogs", "dog"} in nearer(rows)
    assert {"news", "new"} not in nearer(rows)
    assert {"dog", "wolf"} in nearer(rows)
    assert {"torrid", "cold"} in farther(rows)
    assert {"dogs", "dog"} not in nearer(lines("wordnet", weights={"inflection": 0}))


def test_tiers_are_ranked_against_each_other(public, write, lines):
    facts = "head,relation,tail\nw0,Synonym,w1\nw0,IsA,w2\nw3,IsA,w4\nw3,sold with,w5\nw1,Antonym,w6\n"
    public.ingest("mine", write("mine.csv", facts))
    rows = lines("mine")
    assert ({"w0", "w1"}, {"w0", "w2"}) in rows
    assert ({"w3", "w4"}, {"w3", "w5"}) in rows
    assert ({"w0", "w1"}, {"w1", "w6"}) in rows


@pytest.mark.parametrize("preset", PRESETS)
def test_held_out_pairs_are_in_no_constraint_in_any_form(public, write, lines, preset):
    held = [
        write("one.csv", "word1,word2\nHound,dog\n"),
        write("two.txt", "cold-j hot-j 3\nwolf-n dog-n 9\n"),
    ]
    pairs = [{"dog", "hound"}, {"dogs", "hounds"}, {"hot", "cold"}, {"dog", "wolf"}, {"torrid", "cold"}]
    sides = [side for row in lines(preset=preset) for side in row]
    assert all(pair in sides for pair in pairs[:3])
    sides = [side for row in lines(preset=preset, hold_out=held) for side in row]
    assert sides and not any(pair in sides for pair in pairs)


def test_the_users_word_outranks_the_public_bases(public, write, lines):
    public.ingest("mine", write("mine.csv", "head,relation,tail\nsofa,Antonym,couch\nday,Synonym,night\n"))
    rows = lines()
    assert {"sofa", "couch"} in farther(rows) and {"sofa", "couch"} not in nearer(rows)
    assert {"day", "night"} in nearer(rows) and {"day", "night"} not in farther(rows)


def test_a_rules_file_gives_links_or_whole_inequalities(public, write, lines):
    links = write(
        "mates.cypher",
        "MATCH ()-[:AtLocation]->(b:Word) RETURN b.name AS head, 'Chair' AS tail, 'antonym' AS relation",
    )
    orders = write("order.cypher", "RETURN 'dog' AS a, 'w1' AS b, 'dog' AS c, 'w2' AS d")
    rows = lines("none", rules=[links, orders])
    assert {"room", "chair"} in farther(rows)
    assert ({"dog", "w1"}, {"dog", "w2"}) in rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MATCH (a:Word) RETURN a.name AS word", "head and tail"),
        ("MATCH (a:Word RETURN a", "rule.cypher"),
        ("MATCH (a:Word) DETACH DELETE a", "only queries that read"),
        ("", "rule.cypher"),
    ],
)
def test_a_faulty_rules_file_is_named(cli, public, write, tmp_path, text, cause):
    out = tmp_path / "out.txt"
    assert cause in cli.error(
        "constraints", "--model=plain", "--rules", write("rule.cypher", text), "--out", out
    )
    assert not out.exists()


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        ("Synonim=2", "no relation 'Synonim'"),
        ("Synonym=-1", "from 0"),
        ("Synonym=nan", "from 0"),
        ("2", "form"),
    ],
)
def test_a_faulty_weight_is_named(cli, public, tmp_path, weight, cause):
    assert cause in cli.error(
        "constraints", "--model=plain", "--weight", weight, "--out", tmp_path / "out.txt"
    )


@given(*[st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)))] * 2)
def test_pair_keys_behave_as_a_set_of_unordered_pairs(stored, asked):
    keys = pair_keys(*np.array(stored, int).reshape(-1, 2).T)
    found = among(keys, *np.array(asked, int).reshape(-1, 2).T)
    assert found.tolist() == [pair in stored or pair[::-1] in stored for pair in asked]


def test_partners_are_drawn_by_weight():
    partners = Partners(np.array([2, 0, 2]), np.array([7, 8, 9]), np.array([1.0, 5.0, 3.0]))
    random = np.random.default_rng(0)
    assert partners.draw(np.array([0, 1, 5]), random).tolist() == [8, -1, -1]
    assert np.mean(partners.draw(np.full(4000, 2), random) == 9) == pytest.approx(0.75, abs=0.03)
