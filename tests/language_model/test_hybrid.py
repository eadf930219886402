from dataclasses import replace
from math import log

import pytest

from kee.problems import PronounProblem
from kee.solvers.hybrid import solver
from kee.solvers.hybrid.cues import Cue
from kee.solvers.hybrid.graph_cues import GraphCues
from kee.solvers.hybrid.lm_cues import Opinion
from kee.solvers.hybrid.solver import weigh


def problem(marked, *candidates):
    before, pronoun, after = marked.split("*")
    return PronounProblem("1", before + pronoun + after, pronoun, len(before), candidates)


@pytest.fixture
def ingest(workspace, tmp_path):
    def load(kb, table):
        (tmp_path / "table.csv").write_text(table)
        workspace.ingest(kb, tmp_path / "table.csv")

    return load


CAUSES = """cause,cause_role,effect,effect_role,count,strength
help,active-positive,thank,passive-positive,9,0.9
help,active-negative,scold,passive-positive,9,0.9
"""


def test_a_cause_speaks_for_the_candidate_in_its_role(workspace, engine, ingest):
    ingest("causecom", CAUSES)
    problems = [
        problem("Ann thanked Mia because *she* had helped.", "Ann", "Mia"),
        problem("Ann was thanked by Mia because *she* had helped.", "Ann", "Mia"),
        problem("Ann thanked Mia because *she* had not helped.", "Ann", "Mia"),
        problem("Ann scolded Mia because *she* had not helped.", "Ann", "Mia"),
    ]
    with workspace._open_graph() as store:
        assert [[cue.choice for cue in cues] for cues in GraphCues(store)(problems)] == [[1], [0], [], [1]]


def test_removing_a_cited_edge_takes_its_weight_from_the_score(workspace, ingest, solve, monkeypatch):
    monkeypatch.setattr(solver, "shipped_weights", lambda: {"given": {"lm, short": 1, "cause": 1}})
    asked = problem("Ann thanked Mia because *she* had helped.", "Ann", "Mia")
    ingest("causecom", CAUSES)
    (before,) = solve("hybrid", asked)
    (cited,) = (one for one in (*before.evidence, *before.related) if one.source == "causecom")
    workspace.ingest("causecom", remove=True)
    (after,) = solve("hybrid", asked)
    leads = [log(prediction.scores[1] / prediction.scores[0]) for prediction in (before, after)]
    assert cited in before.evidence
    assert leads[0] - leads[1] == pytest.approx(cited.weight, abs=1e-4)


def test_a_path_is_found_from_the_pronouns_word_to_a_candidate(workspace, engine, ingest, toy):
    ingest("pets", "head,relation,tail\ndog,CapableOf,bark\n")
    with workspace._open_graph() as store:
        ((cue,),) = GraphCues(store)([toy("cat", "dog", "barked")])
    assert (cue.choice, cue.source) == (1, "pets") and "CapableOf" in cue.text


def test_a_path_that_moves_nothing_is_only_related(toy):
    cues = [Cue("lm", 0, 1.0, "language model", "reads well"), Cue("path", 1, 0.5, "pets", "bark - dog")]
    for weight, reasons, related in ((0, 1, 1), (1, 2, 0)):
        prediction = weigh(toy("cat", "dog", "barked"), Opinion(cues, [], ()), {"lm": 1, "path": weight})
        assert (len(prediction.evidence), len(prediction.related)) == (reasons, related)


@pytest.mark.parametrize(("pronoun", "choice"), [("he", 0), ("she", 1), ("they", 2)])
def test_agreement_decides_where_the_language_model_cannot(solve, pronoun, choice):
    asked = problem(
        f"The king met the queen and the boys and *{pronoun}* ran.", "the king", "the queen", "the boys"
    )
    assert solve("hybrid", asked)[0].choice == choice


def test_confidence_allows_for_no_candidate_being_right(solve, toy):
    sure, doubtful = (replace(toy("cat", "dog", "barked"), priors=(p, p)) for p in (0.49, 0.1))
    first, second = solve("hybrid", sure, doubtful)
    assert first.choice == second.choice == 1
    assert first.confidence > second.confidence + 0.2


def test_a_found_phrase_too_long_to_read_keeps_its_prior(solve, toy):
    asked = replace(toy("cat", "x" * 300, "barked"), priors=(0.3, 0.6))
    assert solve("hybrid", asked)[0].choice == 1


def test_raw_text_is_resolved_with_no_model_and_no_graph(cli, backbone):
    text = "the cat saw the dog and it purred today . "
    (pronoun,) = cli.json("resolve", text, "--backbone", backbone)["pronouns"]
    assert pronoun["antecedent"] == {"text": "the cat", "start": 0, "end": 7}
    assert pronoun["evidence"][0]["text"] == "purred"
