import gzip

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from kee.constraint_pool import pair_keys
from kee.evaluation.datasets import DataSource
from kee.evaluation.similarity import read_similarity
from kee.evaluation.statistics import rank_correlation, rank_correlation_interval, wilson_interval
from kee.progress import SILENT
from kee.solvers.mentions import find_mentions
from kee.word_pairs import read_word_pairs

ITEM = {"text": "the cat saw the dog then it ate", "pronoun": "it", "offset": 25}
GOOD = {**ITEM, "candidates": ["cat", "dog"], "answer": 0}
SCHEMA = """<schema><text><txt1>
The cat saw the caf\xe9's
dog and fed</txt1><pron> it </pron><txt2>. </txt2></text>
<quote><pron>wrong</pron></quote><answers><answer> The cat </answer><answer>the dog</answer></answers>
<correctAnswer> B.  </correctAnswer></schema>"""


def collection(schemas):
    return f'<?xml version="1.0" encoding="ISO-8859-1"?><collection>{schemas}</collection>'.encode("latin-1")


def read(name):
    return DataSource(name, "utf-8", SILENT).for_evaluation()


def test_the_report_counts_unanswered_problems_as_wrong(cli, vectors, write_problems):
    lost = {**ITEM, "id": "lost", "candidates": ["hen", "owl", "pig", "fox"], "answer": 0}
    path = write_problems([GOOD, {**GOOD, "answer": 1}, lost])
    result = cli.json("evaluate", "--solver", "USSM", "--dataset", path)
    assert (result["total"], result["correct"], result["unanswered"]) == (3, 1, 1)
    assert result["baselines"] == pytest.approx({"chance": 1.25 / 3, "always_first": 2 / 3})
    assert [item["id"] for item in result["items"]] == ["1", "2", "lost"]
    assert result["items"][0]["prediction"] == result["items"][1]["prediction"]
    assert result["items"][2]["prediction"] is None
    text = cli.text("evaluate", "--solver", "ussm", "--dataset", path)
    assert "1 of 3 right, 33.3%" in text
    assert "not in the text: hen" in text


def test_schemas_are_found_by_name_and_read_through_their_quirks(cli, vectors, tmp_path, monkeypatch):
    monkeypatch.setenv("KEE_DATA", str(tmp_path))
    (tmp_path / "PDPChallenge2016.xml").write_bytes(collection(SCHEMA))
    (tmp_path / "WSCollection.xml").write_bytes(collection(SCHEMA * 285))
    dataset = read("pdp60")
    assert dataset.problems[0].text == "The cat saw the café's dog and fed it."
    assert (dataset.problems[0].candidates, dataset.answers) == (("The cat", "the dog"), [1])
    assert cli.json("evaluate", "--solver", "ussm")["total"] == 1
    assert len(read("wsc273").problems) == 273


def test_json_lines_as_people_save_them(write_problems):
    path = write_problems([GOOD, GOOD])
    clean, text = read(path), path.read_text().replace("25", "25.0")
    for content in (
        (text + "\n\n").replace("\n", "\r\n").encode("utf-16"),
        gzip.compress(text.encode("utf-8-sig")),
    ):
        path.write_bytes(content)
        assert read(path) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"offset": 3}, "offset 3 is not on the word 'it'"),
        ({"offset": "far"}, 'Line 2 needs "offset"'),
        ({"answer": 2}, "index from 0 to 1"),
        ({"answer": -1}, "index from 0 to 1"),
        ({"answer": True}, 'Line 2 needs "answer"'),
        ({"candidates": ["cat"]}, "two or more"),
        ({"candidates": ["cat", 7]}, 'Line 2 needs "candidates"'),
    ],
)
def test_a_faulty_problem_is_named(cli, vectors, write_problems, change, message):
    error = cli.error("evaluate", "--solver", "ussm", "--dataset", write_problems([GOOD, GOOD | change]))
    assert message in error
    assert "problems.jsonl" in error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (b'{"text": "cut', "Line 1 is not a whole JSON object"),
        (collection(SCHEMA)[:-30], "well-formed XML"),
        (b"<page></page>", "no problems"),
        (collection(SCHEMA.replace("B.", "")), "Problem 1 lacks"),
        (b'<!DOCTYPE c [<!ENTITY e SYSTEM "other.txt">]><c>&e;</c>', "never fetches"),
        (b"#begin document (a); part 0\n", "for `kee fit`"),
        (b"yak\temu\t1\ncat\tdog\t2\n", "1 of the 2 pairs"),
    ],
)
def test_a_faulty_file_is_refused(cli, vectors, tmp_path, content, message):
    (tmp_path / "data").write_bytes(content)
    assert message in cli.error("evaluate", "--dataset", tmp_path / "data")


def test_a_solver_must_suit_the_problems(cli, vectors):
    assert "answers starter" in cli.error("evaluate", "--solver", "causal", "--dataset", "starter")
    assert "Choose from" in cli.error("evaluate", "--solver", "oracle", "--dataset", "starter")


def test_the_starter_problems_are_twins_with_opposite_answers():
    starter = read("starter")
    assert starter.answers == [0, 1] * 30
    for one, other in zip(starter.problems[::2], starter.problems[1::2], strict=True):
        assert one.candidates == other.candidates
        assert one.text[: one.offset] == other.text[: other.offset]
        assert len(set(find_mentions(one).candidates) - {None}) == 2


@pytest.mark.parametrize(
    "text",
    [
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\ncat\tdog\tN\t1.5\t9\nhen\towl\tN\t3\t8\n",
        "cat-n dog-v 1.500000\nhen-j owl-n 3.000000\n",
        "Word 1\tWord 2\tHuman (mean)\ncat\tdog\t1.5\nhen\towl\t3\n",
        "# comment\ncat;dog;1,5\n\nhen;owl;3\n",
    ],
)
def test_similarity_layouts(tmp_path, text):
    path = tmp_path / "pairs"
    path.write_text(text)
    assert read_similarity(path).pairs == read_word_pairs(path) == [("cat", "dog"), ("hen", "owl")]
    assert read_similarity(path).scores.tolist() == [1.5, 3]


def test_pairs_to_hold_out_need_no_score_and_keep_their_hyphens(tmp_path):
    (tmp_path / "pairs").write_text("first,second\nvitamin-a,retinol\n")
    assert read_word_pairs(tmp_path / "pairs") == [("first", "second"), ("vitamin-a", "retinol")]


def test_similarity_is_also_scored_without_the_constrained_pairs(cli, make_model, tmp_path):
    vectors = make_model(extras={"constrained_pairs": pair_keys(np.array([1]), np.array([0]))})
    scores = {word: vectors.cosine("cat", word) for word in vectors.words[1:]}
    scores["dog"] = -9 if scores["dog"] > np.median(list(scores.values())) else 9
    path = tmp_path / "pairs.tsv"
    path.write_text("Cat\tyak\t1\n" + "".join(f"Cat\t{word}\t{score}\n" for word, score in scores.items()))
    result = cli.json("evaluate", "--dataset", path)
    assert (result["total"], result["covered"], result["in_constraints"]) == (21, 20, 1)
    assert result["interval"][0] < result["spearman"] < 0.95
    assert result["spearman_unconstrained"] == pytest.approx(1)
    assert [item["in_constraints"] for item in result["items"][:3]] == [False, True, False]
    assert "Without them: Spearman 1.000" in cli.text("evaluate", "--dataset", path)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 50)), min_size=2))
def test_rank_correlation_equals_scipys(pairs):
    first, second = np.array(pairs, float).T
    assume(np.ptp(first) and np.ptp(second))
    assert rank_correlation(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)


@pytest.mark.parametrize(("correct", "total"), [(40, 60), (0, 5), (1, 1)])
def test_wilson_interval_equals_scipys(correct, total):
    expected = stats.binomtest(correct, total).proportion_ci(method="wilson")
    assert wilson_interval(correct, total) == pytest.approx(tuple(expected))


def test_the_bootstrap_interval_has_the_width_that_theory_gives():
    low, high = rank_correlation_interval(*np.random.default_rng(0).normal(size=(2, 400)))
    assert high - low == pytest.approx(2 * 1.96 / 20, rel=0.15)
