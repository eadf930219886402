"""The COPA solvers, on a small graph and corpus. The items are model-written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.solvers import causal
from kee.solvers.content_words import content_words
from kee.solvers.cooccurrence import NEAR, WINDOW, _count
from kee.vectors import Vectors

PAIRS = "cause,effect,count\nslip,fall,5\nsing,dance,5\nfall,bleed,5\nrain,flood,5\nbake,eat,5\n"
SLIPPED = ("cause", "The man fell.", "He sang.", "He slipped.")
BLED = ("effect", "The man fell.", "He bled.", "He slipped.")


@pytest.fixture
def ingest(cli, tmp_path):
    def run(kb="causecom", text=PAIRS):
        (tmp_path / f"{kb}.csv").write_text(text)
        cli.text("ingest", "--kb", kb, "--source", tmp_path / f"{kb}.csv")

    return run


@pytest.fixture
def copa(tmp_path):
    def write(*items):
        body = "".join(
            f'<item id="{number}" asks-for="{kind}" most-plausible-alternative="1">'
            f"<p>{premise}</p><a1>{first}</a1><a2>{second}</a2></item>"
            for number, (kind, premise, first, second) in enumerate(items)
        )
        (tmp_path / "copa.xml").write_text(f"<copa-corpus>{body}</copa-corpus>")
        return tmp_path / "copa.xml"

    return write


def texts(item, source):
    return [found.text for found in item.evidence if found.source == source]


def test_the_direction_decides_and_the_pair_is_the_evidence(engine, ingest, copa, cli):
    ingest()
    result = cli.json("evaluate", "--solver", "causal", "--dataset", copa(SLIPPED, BLED))
    assert [item["prediction"] for item in result["items"]] == [1, 0]
    cited = [
        [(e["text"], e["choice"]) for e in i["evidence"] if e["source"] == "causecom"]
        for i in result["items"]
    ]
    assert cited == [[("slip -> fall", 1)], [("fall -> bleed", 0)]]


def test_other_causal_relations_count_in_their_own_direction(engine, ingest, copa, workspace):
    ingest(
        "mine",
        "head,relation,tail\nswim,HasPrerequisite,find water\nswim,HasSubevent,splash\nwater,IsA,liquid\n",
    )
    items = [(kind, "She swam.", "She splashed.", "There was water.") for kind in ("cause", "effect")]
    first, second = workspace.evaluate("causal", copa(*items)).items
    assert (texts(first, "mine"), texts(second, "mine")) == (["find water -> swim"], ["swim -> splash"])


def test_vectors_stand_in_for_a_word_that_the_edges_lack(ingest, copa, workspace):
    ingest()
    words = ["slip", "skid", "sing", "hum", "fall", "dance"]
    matrix = np.eye(4, dtype=np.float32)[[0, 0, 1, 1, 2, 3]]
    dataset = copa(("cause", "The man fell.", "He hummed.", "He skidded."))
    assert workspace.evaluate("causal", dataset).items[0].prediction is None
    Vectors(words, matrix, np.ones(6, np.int64)).save(workspace._model_file("default"))
    [item] = workspace.evaluate("causal", dataset).items
    assert item.prediction == 1
    assert "skid -> fall is like slip -> fall" in texts(item, "causecom")


def test_a_negation_turns_the_tone_round(ingest, copa, workspace):
    ingest(text="cause,effect\nwin,cheer\nlose,sulk\nhappy,hum\nsad,sigh\n")
    items = [
        ("effect", premise, "She was sad.", "She was happy.") for premise in ("She won.", "She didn't win.")
    ]
    assert [item.prediction for item in workspace.evaluate("causal", copa(*items)).items] == [1, 0]


def test_an_answer_depends_on_neither_the_other_items_nor_the_order(ingest, copa, workspace, monkeypatch):
    ingest()
    whole = workspace.evaluate("causal", copa(SLIPPED, ("effect", "It rained.", "It flooded.", "We ate.")))
    monkeypatch.setattr(causal, "_PAIRS_IN_BATCH", 1)
    turned = workspace.evaluate("causal", copa(BLED, (*SLIPPED[:2], *SLIPPED[:1:-1])))
    assert turned.items[1].scores == pytest.approx(whole.items[0].scores[::-1])


def test_unknown_words_give_no_answer(ingest, copa, workspace):
    ingest()
    [item] = workspace.evaluate("causal", copa(("cause", "It was.", "Zork.", "Frob."))).items
    assert (item.prediction, item.flags, item.evidence) == (None, ("tie",), ())


def test_the_baseline_counts_in_the_models_corpus(copa, workspace, cli, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("they slip and fall\nhe slipped and fell\nwe sing and dance\n" * 20)
    workspace.train(corpus, "none", epochs=1, threads=1)
    [item] = workspace.evaluate("cooccurrence", copa(SLIPPED)).items
    assert item.prediction == 1
    assert any(text.startswith("slip and fall meet") for text in texts(item, "corpus"))
    corpus.unlink()
    assert "is gone" in cli.error("evaluate", "--solver", "cooccurrence", "--dataset", copa(SLIPPED))


def test_a_corpus_that_is_gone_is_done_without_but_an_unreadable_one_is_named(
    ingest, copa, workspace, cli, tmp_path
):
    ingest()
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("they slip and fall\n" * 20)
    workspace.train(corpus, "none", epochs=1, threads=1)
    corpus.write_bytes(b"caf\xe9 au lait")
    assert "encoding" in cli.error("evaluate", "--solver", "causal", "--dataset", copa(SLIPPED))
    corpus.unlink()
    assert workspace.evaluate("causal", copa(SLIPPED)).total == 1


def test_what_is_missing_or_too_large_is_named(ingest, copa, cli, monkeypatch):
    evaluate = ("evaluate", "--solver", "causal", "--dataset")
    assert "kee ingest --kb causecom" in cli.error(*evaluate, copa(SLIPPED))
    ingest()
    assert "no model 'other'" in cli.error(*evaluate, copa(SLIPPED), "--model", "other")
    assert "asks for 'why'" in cli.error(*evaluate, copa(("why", "a", "b", "c")))
    assert "no premise" in cli.error(*evaluate, copa(("cause", "", "b", "c")))
    assert "none empty" in cli.error(*evaluate, copa(("cause", "a", "", "c")))
    monkeypatch.setattr(causal, "MAX_CAUSAL_WORDS", 2)
    assert "Shorten it" in cli.error(*evaluate, copa(SLIPPED))


def test_content_words_are_in_their_dictionary_forms():
    known = {"stop": 9, "baby": 9, "wed": 1, "wedding": 50, "hope": 9, "hop": 1, "glass": 9}
    text = "The babies didn't stop; she stopped hoping, and broke Ann's wedding glass."
    assert content_words(text, known) == ["baby", "stop", "hope", "break", "ann", "wedding", "glass"]


@given(st.lists(st.lists(st.integers(1, 4), max_size=70), max_size=4), st.sets(st.integers(0, 8)))
def test_the_counting_kernel_agrees_with_plain_loops(lines, asked):
    rows = np.array([-1, 0, 1, 2, -1], np.int32)
    expected, totals = np.zeros((2, 3, 3), int), [0, 0]
    for kind, reach in enumerate((WINDOW, NEAR)):
        for line in lines:
            for place, later in enumerate(line):
                for earlier in line[max(place - reach, 0) : place]:
                    totals[kind] += 1
                    if rows[later] >= 0 and rows[earlier] >= 0:
                        expected[kind, rows[earlier], rows[later]] += 1
    tokens = np.array([token for line in lines for token in (*line, 0)], np.int32)
    keys = np.array(sorted(asked), np.int64)
    seen, pairs = _count(tokens, rows, 3, keys, 0)
    assert (seen.tolist(), list(pairs)) == (expected.reshape(2, 9)[:, keys].tolist(), totals)
