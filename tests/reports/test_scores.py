import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kee.evaluation.accuracy import score_predictions
from kee.evaluation.statistics import Bootstrap, accuracy_difference, holm
from kee.problems import ChoiceProblem, Dataset, Prediction, PronounProblem


def scored(dataset, *scores):
    return score_predictions(
        list(map(Prediction.from_scores, scores)), dataset, names=("solver", "model", "set")
    )


def about(pronoun):
    return PronounProblem("1", f"Al met Bo and {pronoun} left", pronoun, 14, ("Al", "Bo"))


def test_twins_count_only_when_both_are_right():
    result = scored(
        Dataset([about("he")] * 5, [0, 1, 0, 1, 0], [(0, 1), (2, 3)]), *[(2, 1), (1, 2), *[(2, 1)] * 3]
    )
    assert (result.correct, result.twins.correct, result.twins.total, result.twins.chance) == (4, 1, 2, 0.25)
    assert result.f1 is None
    assert result.by_margin == []


def test_f1_counts_a_wrong_name_twice_and_a_name_for_neither_once():
    problems = [about(pronoun) for pronoun in ("he", "his", "he", "She", "her", "she")]
    first, second, neither = (2, 1), (1, 2), (1, 1)
    result = scored(Dataset(problems, [0, 1, None, 0, 1, None]), first, second, neither, first, first, first)
    assert result.correct == 4
    assert (result.f1.precision, result.f1.recall) == (3 / 5, 3 / 4)
    assert (result.f1.masculine, result.f1.feminine, result.f1.bias) == (1, 0.4, 0.4)
    assert result.f1.f1 == pytest.approx(2 / 3)
    assert result.baselines["chance"] == pytest.approx(1 / 3)


def test_questions_are_counted_by_confidence_margin_kind_and_scenario():
    kinds = [("text", "tea"), ("text", "bus"), ("commonsense", "tea"), ("", "tea")]
    problems = [ChoiceProblem("1", "A story.", "Why?", ("a", "b"), *names) for names in kinds]
    result = scored(Dataset(problems, [0] * 4), (1, 0), (0.96, 0.04), (0.3, 0.7), (1, 1))
    assert [(one.low, one.total, one.correct) for one in result.by_confidence] == [(0.7, 1, 0), (0.9, 2, 2)]
    assert [(one.low, one.high, one.total) for one in result.by_margin] == [(0.4, 0.5, 1), (0.9, 1, 2)]
    assert {name: rate.accuracy for name, rate in result.by_kind.items()} == {
        "text": 1,
        "commonsense": 0,
        "other": 0,
    }
    assert [(name, rate.total) for name, rate in result.by_scenario.items()] == [("tea", 3), ("bus", 1)]


@given(st.integers(0, 3000), st.integers(1, 3000), st.integers(0, 3000))
def test_the_paired_test_is_an_exact_binomial_one(gained, lost, same):
    found = accuracy_difference(gained, lost, gained + lost + same)
    assert found.p_value == pytest.approx(stats.binomtest(gained, gained + lost).pvalue, abs=1e-9)
    assert found.interval[0] <= found.difference <= found.interval[1]


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_a_bootstrap_is_paired_and_counts_the_seeds_too():
    right = np.random.default_rng(0).random((1, 400)) < 0.5
    better = right | (np.arange(400) < 40)
    one, other = Bootstrap.of_accuracy(better), Bootstrap.of_accuracy(right)
    assert one.interval[0] < other.interval[1]
    assert one.minus(other).p_value < 0.001
    assert other.minus(other).p_value == 1
    assert Bootstrap.of_accuracy(np.concatenate([right, right, ~right | right])).interval[1] > 0.8


def test_a_large_set_is_summed_up_on_one_screen(cli, plant):
    plant("the because he she it was")
    lines = cli.text("evaluate", "--solver", "ussm", "--dataset", "starter").splitlines()
    assert len(lines) <= 24
    assert any(line.startswith("Both twins right: ") for line in lines)
    assert any(line.startswith("unknown word ") for line in lines)


def test_a_score_on_what_was_fitted_carries_its_note(cli, workspace, plant, tmp_path):
    plant("the because he she it was")
    workspace.fit("nkam", "starter", hidden=2, epochs=1)
    arguments = "evaluate", "--solver", "ussm", "--against", "nkam", "--dataset", "starter"
    note = "nkam was fitted on starter, so this score is no test of it."
    assert note in cli.json(*arguments, "--report", tmp_path / "page.html")["notes"]
    assert note in (tmp_path / "page.html").read_text()
    assert f"Note: {note}" in cli.text(*arguments)
