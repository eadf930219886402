import dataclasses
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from kee.cli import main
from kee.problems import ChoiceProblem, Evidence, Prediction
from kee.solvers.lm_reader import PASSAGE, overlap_note
from kee.solvers.story_evidence import with_related_edges, with_sentences

STORY = "I woke up early. It rained. I made coffee. I cycled to work."
ASK = ("answer", "--question", "what did I drink?", "--choice", "tea", "--choice", "coffee")
PROBLEM = ChoiceProblem("", STORY, "What did I drink?", ("tea", "coffee"))


class Cued:
    """Sure of the second choice if the story holds a cue, and barely for it otherwise."""

    def __init__(self, cue):
        self.cue = cue

    def solve(self, problems):
        return [Prediction.from_scores([1, 20 if self.cue in p.story else 1.1]) for p in problems]


def explained(cue, story=STORY, evidence=()):
    solver, problem = Cued(cue), dataclasses.replace(PROBLEM, story=story)
    return with_sentences(solver, problem, dataclasses.replace(solver.solve([problem])[0], evidence=evidence))


def test_the_cited_sentence_is_the_one_that_moves_the_score_not_the_one_that_looks_alike():
    assert [each.text for each in explained("cycled").evidence] == ["I cycled to work."]
    assert explained("cycled").evidence[0].weight == pytest.approx(2.9, abs=0.01)


def test_a_sentence_that_moves_nothing_is_only_related():
    prediction = explained("absent")
    assert (prediction.evidence, prediction.related) == ((), (Evidence("story", "I made coffee.", 1, 0),))


def test_sentences_that_say_the_same_are_cited_together():
    (cited,) = explained("coffee", STORY + " The coffee was hot.").evidence
    assert cited.text.count("coffee") == 2


def test_a_long_storys_sentence_comes_from_the_window_that_answered():
    passage = Evidence(PASSAGE, "It rained. Coffee, then.", 1, 3)
    (cited,) = explained("Coffee", "Coffee again. " * 50 + passage.text, (passage,)).evidence
    assert cited.text == "Coffee, then."


def test_graph_edges_that_the_solver_never_saw_are_only_related(workspace, tmp_path):
    (tmp_path / "facts.csv").write_text("head,relation,tail\ncoffee,IsA,drink\ntea,IsA,drink\n")
    workspace.ingest("own", tmp_path / "facts.csv")
    with workspace.path_finder() as finder:
        prediction = with_related_edges(finder, PROBLEM, Prediction.from_scores([1, 3]))
    assert prediction.evidence == ()
    assert [(each.source, each.text, each.weight) for each in prediction.related] == [
        ("own", "coffee -[IsA 1 own]-> drink", 0)
    ]


def test_the_command_its_twin_and_evaluate_agree(cli, workspace, backbone, tmp_path):
    folder = backbone("flan")
    twin = workspace.answer(STORY, ASK[2], ["tea", "coffee"], backbone=folder)
    assert twin.text == twin.choices[twin.answer]
    assert twin.confidence == max(twin.scores)
    expected = json.loads(json.dumps(dataclasses.asdict(twin)))
    (tmp_path / "story").write_text(STORY, encoding="utf-16")
    for story in (STORY, tmp_path / "story"):
        assert cli.json(*ASK, "--story", story, "--backbone", folder) == expected
    piped = CliRunner().invoke(main, [*ASK, "--story", "-", "--backbone", folder], input=STORY)
    assert piped.stdout.startswith(f"{twin.text} ({twin.confidence:.0%})\n")

    item = {"story": STORY, "question": ASK[2], "choices": twin.choices, "answer": 0}
    (tmp_path / "set.jsonl").write_text(json.dumps(item))
    scored = workspace.evaluate("lm-reader", tmp_path / "set.jsonl", backbone=folder)
    assert scored.items[0].scores == twin.scores
    assert overlap_note(folder) in scored.notes


def test_brief_gives_the_same_answer_without_evidence(workspace, backbone):
    full, brief = (
        workspace.answer(STORY, "who?", ["I", "she"], brief=brief, backbone=backbone("flan"))
        for brief in (False, True)
    )
    assert full.evidence + full.related
    assert dataclasses.replace(full, evidence=(), related=()) == brief


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*ASK, "--story", " "), "story is empty"),
        ((*ASK, "--story", "missing.txt"), "does not exist"),
        ((*ASK, "--story", Path(__file__).parent), "Cannot read"),
        ((*ASK, "--story", "caf\udce9 " * 200), "not characters"),
        ((*ASK[:-2], "--story", STORY), "two or more"),
        ((*ASK, "--story", STORY, "--choice", ""), "choice is empty"),
        ((*ASK, "--story", STORY, "--choice", "tea"), "given twice"),
        ((*ASK, "--story", STORY, "--solver", "ussm"), "answers questions"),
        (
            (*ASK, "--story", STORY, "--backbone", Path(__file__).parent),
            "not a whole instruction-tuned model",
        ),
    ],
)
def test_bad_input_is_refused(cli, arguments, message):
    assert message in cli.error(*arguments)
