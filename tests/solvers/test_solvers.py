import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from kee import KeeError
from kee.problems import Prediction, PronounProblem
from kee.solvers.combined import Combined
from kee.solvers.fofe import Contexts
from kee.solvers.mentions import find_mentions
from kee.solvers.nkam import Nkam
from kee.solvers.nkam_fitting import make_network
from kee.solvers.ussm import Ussm
from kee.vectors import Vectors


def problem(marked, *candidates):
    before, pronoun, after = marked.split("*")
    return PronounProblem("1", before + pronoun + after, pronoun, len(before), candidates)


@pytest.fixture
def network():
    torch.manual_seed(0)
    return make_network(64, 8)


@pytest.fixture
def nkam(vectors, network):
    return Nkam(vectors, {name: array.numpy() for name, array in network.state_dict().items()})


@pytest.fixture(params=["ussm", "nkam", "combined"])
def solver(request, vectors, nkam):
    return {"ussm": Ussm(vectors), "nkam": nkam, "combined": Combined(nkam)}[request.param]


@pytest.mark.parametrize(
    ("marked", "candidates", "spans"),
    [
        ("Ann met Mia. Ann waved as *she* left Ann.", ["Ann", "Mia"], [(3, 4), (2, 3)]),
        ("When *he* rose, Tom saw Bob and Tom ran.", ["TOM", "Bob"], [(3, 4), (5, 6)]),
        ("The man’s dog bit a boy, so *he'd* run.", ["the man", "the boy"], [(0, 2), (4, 6)]),
        ("A cart hit the old walls and *it* fell.", ["the wall of stone", "red cart"], [(5, 6), (0, 2)]),
        ("Al's map hid Jo's, as *it* was big.", ["Al's map", "Jo's map"], [(0, 2), (3, 4)]),
        ("The cat ran as *it* rained.", ["the cat", "the dog", "it", "?"], [(0, 2), None, None, None]),
    ],
)
def test_candidates_are_found_where_the_design_says(marked, candidates, spans):
    assert find_mentions(problem(marked, *candidates)).candidates == spans


@given(
    st.lists(st.lists(st.sampled_from("abcx"), min_size=1, max_size=80), min_size=1, max_size=3), st.data()
)
def test_features_equal_the_recurrence(passages, data):
    matrix = np.random.default_rng(0).normal(size=(3, 5)).astype(np.float32)
    vectors = Vectors(list("abc"), matrix, np.ones(3, np.int64))

    def fofe(words):
        code = np.zeros(5)
        for word in words:
            code = 0.7 * code + (0 if word == "x" else vectors.unit[vectors.row(word)])
        return code

    contexts = Contexts(vectors, passages)
    for words, start in zip(passages, contexts.starts, strict=True):
        at = data.draw(st.integers(0, len(words) - 1))
        expected = np.concatenate([fofe(words[:at]), fofe(reversed(words[at + 1 :]))])
        assert contexts.features(np.array([[at, at + 1]]) + start)[0] == pytest.approx(expected, abs=1e-5)


def test_ussm_chooses_the_like_context_and_cites_it(vectors):
    marked = "then cat slept early and often hungry dog ate today again hungry *it* ate"
    (prediction,) = Ussm(vectors).solve([problem(marked, "cat", "dog")])
    assert prediction.choice == 1
    assert {evidence.text for evidence in prediction.evidence[:2]} == {"hungry", "ate"}


def test_nkam_gives_what_the_torch_network_does(nkam, network):
    features = np.random.default_rng(1).normal(size=(4, 32)).astype(np.float32)
    pairs = torch.tensor(np.hstack([np.tile(features[0], (3, 1)), features[1:]]), requires_grad=True)
    logits = network(pairs)[:, 0]
    logits.sum().backward()
    shares, directions = nkam.weigh(features[0], features[1:])
    assert shares == pytest.approx((logits.sigmoid() / logits.sigmoid().sum()).tolist(), abs=1e-6)
    assert directions == pytest.approx(pairs.grad[:, 32:].numpy(), abs=1e-6)


def test_combined_is_the_papers_mixture(vectors, nkam):
    problems = [problem("the cat saw the dog and the hen then *it* ate", "cat", "dog", "hen")]
    neural, cosine, both = (
        np.array(solver.solve(problems)[0].scores) for solver in (nkam, Ussm(vectors), Combined(nkam))
    )
    assert both == pytest.approx(0.7 * neural + 0.3 * cosine)


def test_the_order_of_candidates_and_other_problems_do_not_matter(solver):
    marked = "the cat saw the dog and then *it* ate"
    one, other = solver.solve([problem(marked, "cat", "dog"), problem(marked, "dog", "cat")])
    assert one.scores == pytest.approx(other.scores[::-1])
    assert {one.choice, other.choice} == {0, 1}


@pytest.mark.parametrize(
    ("marked", "candidates", "flag"),
    [
        ("the cat ate and *it* slept", ["the cat", "cat"], "tie"),
        ("the cat ate and *it* slept", ["cat", "dog"], "not in the text: dog"),
        ("the cat ate and *it* slept", ["hen", "dog"], "not in the text: hen"),
        ("Ida traf Eva als *sie* kam", ["Ida", "Eva"], "no known word around the pronoun"),
    ],
)
def test_no_comparison_means_no_answer(solver, marked, candidates, flag):
    (prediction,) = solver.solve([problem(marked, *candidates)])
    assert prediction.choice is None
    assert flag in prediction.flags


def test_an_absent_candidate_among_three_is_flagged_and_passed_over(solver):
    (prediction,) = solver.solve([problem("the cat saw the dog then *it* ate", "hen", "cat", "dog")])
    assert prediction.choice in (1, 2)
    assert prediction.flags == ("not in the text: hen",)


def test_scores_of_zero_are_a_tie():
    assert Prediction.from_scores([0, 0]).choice is None


@pytest.mark.parametrize("offset", [-2, 0, 1, 99])
def test_an_offset_off_the_pronoun_is_refused(offset):
    with pytest.raises(KeeError, match="is not on the word 'he'"):
        PronounProblem("1", "the man said he", "he", offset, ("a", "b"))
