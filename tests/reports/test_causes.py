"""In STORY the dog barked, but ussm takes the cat: like the pronoun, it follows "then"."""

import numpy as np
import pytest

from kee.constraint_pool import pair_keys
from kee.evaluation.accuracy import Item
from kee.evaluation.causes import Analyst
from kee.evaluation.cues import find_cues
from kee.problems import ChoiceProblem, Evidence, Prediction, PronounProblem

STORY = "There the dog and then the cat but then it barked"
WORDS = "there the dog and then cat but it barked"
CASES = {
    "unknown word": ("dog\tIsA\tpet", WORDS.replace("barked", "pet"), []),
    "no knowledge": ("dog\tIsA\tpet", WORDS, []),
    "not obeyed": ("dog\tCapableOf\tbark", WORDS, [("barked", "cat")]),
    "outvoted": ("dog\tCapableOf\tbark", WORDS, [("barked", "dog")]),
    "misleading edge": ("cat\tCapableOf\tbark", WORDS, [("barked", "cat")]),
}


@pytest.fixture
def story(write_lines, pronoun):
    return (
        "--solver",
        "ussm",
        "--dataset",
        write_lines([pronoun(STORY, id="a"), pronoun(STORY, answer=1, id="b")]),
    )


@pytest.mark.parametrize("cause", CASES)
def test_each_cause_on_a_planted_case(cli, teach, plant, story, cause):
    fact, words, leaning = CASES[cause]
    teach(fact)
    plant(words, leaning)
    result = cli.json("evaluate", *story)
    assert [item["cause"] for item in result["items"]] == [cause, None]
    assert result["causes"] == {name: int(name == cause) for name in CASES}
    assert cli.json("explain", "a", *story)["cause"] == cause


@pytest.mark.parametrize(
    ("fact", "leaning", "cause"),
    [
        ("cat\tNotCapableOf\tbark", "dog", "outvoted"),
        ("cat\tNotCapableOf\tbark", "cat", "not obeyed"),
        ("dog\tNotCapableOf\tbark", "cat", "misleading edge"),
        ("cat\tCapableOf\tbark", "dog", "no knowledge"),
    ],
)
def test_a_negative_fact_speaks_against_and_an_ignored_one_misleads_nobody(
    cli, teach, plant, story, fact, leaning, cause
):
    teach(fact)
    plant(WORDS, [("barked", leaning)])
    assert cli.json("explain", "a", *story)["cause"] == cause


@pytest.mark.parametrize(("trained_on", "cause"), [("cat", "misleading edge"), ("and", "no knowledge")])
def test_an_edge_that_training_never_saw_is_not_blamed(cli, teach, plant, story, trained_on, cause):
    teach("cat\tCapableOf\tbarked")
    rows = (np.array([WORDS.split().index(word)]) for word in (trained_on, "barked"))
    plant(WORDS, [("barked", "cat")], extras={"constrained_pairs": pair_keys(*rows)})
    assert cli.json("explain", "a", *story)["cause"] == cause


@pytest.mark.parametrize(("choice", "cause"), [(0, "outvoted"), (1, "misleading edge")])
def test_facts_that_the_solver_cites_come_first(choice, cause):
    problem = ChoiceProblem("1", "It rained.", "Why?", ("wet", "dry"))
    said = Prediction.from_scores([1, 2], [Evidence("own", "a fact", choice, 1), Evidence("other", "", 0, 9)])
    found = Analyst(None, None, ["own"]).diagnose(Item.of("1", said, 0), find_cues(problem, said.evidence))
    assert found.cause == cause
    assert "a fact" in found.reason


def test_deciding_words():
    text = "The old farmer, sad and tired, paid the young farmer in Leeds because he owed money. Rain fell."
    problem = PronounProblem("1", text, "he", text.index("he owed"), ("the old farmer", "the young farmer"))
    twin = PronounProblem("2", text.replace("sad", "glad"), "he", problem.offset + 1, problem.candidates)
    cues = find_cues(problem, [Evidence("context", word, 0, 1) for word in ("paid", "the", "Leeds")], twin)
    assert (cues.context, cues.choices) == (["sad", "owed", "money", "paid"], [["old"], ["young"]])
    question = ChoiceProblem(
        "1", "I woke. I boiled water for tea.", "What was the water in?", ("a kettle", "a shoe")
    )
    assert find_cues(question, []).context == ["water", "boiled", "tea"]
    assert find_cues(question, [Evidence("story", "I woke.", 0, 1)]).context == ["water", "woke"]


def test_each_cause_among_word_pairs(cli, teach, plant, tmp_path):
    near = [(f"{letter}1", f"{letter}2") for letter in "abc"]
    far = [(f"{letter}1", f"{letter}2") for letter in "def"]
    plant(" ".join(word for pair in near + far for word in pair), near)
    teach("a1\tSynonym\ta2", "d1\tSynonym\td2", "b1\tAntonym\tb2")
    scores = [*zip(near + far, (1, 2, 6, 9, 8, 3), strict=True), (("a1", "yak"), 5)]
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\t{score}\n" for (a, b), score in scores))
    items = cli.json("evaluate", "--dataset", tmp_path / "pairs.tsv")["items"]
    causes = ["misleading edge", "not obeyed", None, "not obeyed", "no knowledge", None, "unknown word"]
    assert [item["cause"] for item in items] == causes
    assert "d1 -[Synonym 1 planted]-> d2" in cli.text("explain", "d1/d2", "--dataset", tmp_path / "pairs.tsv")


def test_explain_shows_scores_paths_and_marks(cli, teach, plant, story):
    teach("dog\tCapableOf\tbark", "cat\tIsA\tpet", "bark\tRelatedTo\tpet")
    plant(WORDS, [("barked", "dog")])
    item = cli.json("explain", "a", *story)
    marked = [(STORY[mark["start"] : mark["end"]], mark["role"]) for mark in item["marks"]]
    assert marked == [("the dog", "choice"), ("the cat", "choice"), ("it", "pronoun"), ("barked", "cue")]
    links = [(link["choice"], link["direct"], link["path"]["nodes"]) for link in item["links"]]
    assert links == [(0, True, ["bark", "dog"]), (1, False, ["bark", "pet", "cat"])]
    text = cli.text("explain", "a", *story)
    assert all(part in text for part in ("then [it] barked", "Cause: outvoted.", "chosen", item["cypher"]))
    assert "no item 'z'. Its ids run from a to b" in cli.error("explain", "z", *story)


@pytest.mark.parametrize("name", ["it's \"<b>", "a\\", "x'}) detach delete (n) //", "\\u0027 {0} $kbs `"])
def test_the_query_finds_the_very_paths_whatever_the_names(engine, cli, workspace, teach, plant, story, name):
    teach(f"dog\tIsA\t{name}", f"bark\t{name}\t{name}", f"bark\tRelatedTo\t{name}", "cat\tIsA\tbark")
    plant(WORDS)
    item = cli.json("explain", "a", *story)
    found = [[node["name"] for node in row["path"][::2]] for row in workspace.query(item["cypher"])]
    assert sorted(found) == sorted(link["path"]["nodes"] for link in item["links"])
    assert sorted(map(len, found)) == [2, 3]


def test_a_plain_evaluation_needs_no_graph(cli, workspace, teach, plant, story):
    plant(WORDS)
    result = cli.json("evaluate", *story)
    assert (result["causes"]["no knowledge"], result["notes"]) == (
        1,
        ["The graph is empty, so no cause can name a fact."],
    )
    assert cli.json("evaluate", *story, "--no-causes")["causes"] is None
    assert cli.json("evaluate", *story, "--graph", "not-an-address")["correct"] == 1
    teach("dog\tIsA\tpet")
    (workspace.path / "knowledge" / "planted.parquet").write_text("damaged")
    assert cli.json("evaluate", *story)["causes"] is None


def test_a_comparison_names_the_items_that_flipped(cli, plant, story):
    plant(WORDS)
    plant("there the dog and cat but it barked", [("barked", "and")], model="other")
    (found,) = cli.json("evaluate", *story, "--against", "other")["comparisons"]
    assert (found["solver"], found["model"], found["p_value"]) == ("ussm", "other", 1)
    assert (found["gained"], found["lost"], found["difference"]) == (["b"], ["a"], 0)
    assert "Gained 1 (b), lost 1 (a)." in cli.text("evaluate", *story, "--against", "USSM@other")
    assert [
        one["item"]["prediction"]
        for one in cli.json("explain", "a", *story, "--against", "@other")["answers"]
    ] == [1, 0]
    for against, message in {
        "ussm": "very thing",
        "nothing": "no model 'nothing'",
        "x@other": "No solver",
    }.items():
        assert message in cli.error("evaluate", *story, "--against", against)


def test_a_report_is_refused_before_the_work_and_never_replaces_the_data(cli, plant, story, tmp_path):
    plant(WORDS)
    before = story[-1].read_bytes()
    for path in (tmp_path, story[-1], story[-1] / "page.html"):
        assert str(story[-1].parent) in cli.error("evaluate", *story, "--report", path)
    assert story[-1].read_bytes() == before
