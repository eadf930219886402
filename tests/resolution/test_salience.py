"""The shipped ranker, on sentences that it was not fitted on."""

import numpy as np
import pytest

from kee.problems import PronounProblem
from kee.solvers.salience.solver import Salience


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary saw John. He waved at her.", ["John", "Mary"]),
        ("The cats were hungry, so Dr. Lee fed them.", ["The cats"]),
        ("Peter and Jane went to the market. They were tired.", ["Peter and Jane"]),
        ("When she got home, Mary made herself some tea.", ["Mary", "Mary"]),
        ("Tom said that Bill had hurt himself.", ["Bill"]),
        ("Tom said that Bill had hurt him.", ["Tom"]),
        ("The company raised its prices.", ["The company"]),
        ("A cyclist lost their helmet.", ["A cyclist"]),
        ("He left.", [None]),
        ("The waitress laughed. He left.", [None]),
    ],
)
def test_grammar_decides(antecedents, text, expected):
    assert antecedents(text) == expected


def test_an_earlier_pronoun_tells_the_gender(resolve):
    def chance_of_judge(own):
        (_, last) = resolve(f"The judge took {own} seat. A clerk came in. She spoke.").pronouns
        return sum(one.probability for one in last.candidates if one.text == "The judge")

    assert chance_of_judge("her") > 2 * chance_of_judge("his")


def test_he_and_she_are_treated_alike(resolve):
    he, she = (resolve(f"The nurse met the pilot, and {one} smiled.").pronouns[0] for one in ("he", "she"))
    assert he.confidence == pytest.approx(she.confidence)


def test_it_is_unsure_where_only_meaning_decides(resolve):
    text = "The mug would not go in the drawer because it was too tall."
    (pronoun,) = resolve(text, threshold=0.75).pronouns
    assert (pronoun.antecedent, pronoun.choice, pronoun.flags) == (None, None, ["unsure"])
    assert {one.text for one in pronoun.candidates[:2]} == {"The mug", "the drawer"}


def test_a_name_is_remembered_through_a_long_chain(antecedents):
    assert antecedents("Ann woke. " + "She looked at the wall and the door. " * 40)[-1] == "Ann"


def test_removing_the_cited_agreement_lowers_the_confidence(resolve):
    (cited,) = resolve("The mother met the uncle. He smiled.").pronouns
    assert (cited.evidence[0].source, cited.evidence[0].text) == ("agreement", "agrees in gender")
    (plain,) = resolve("The parent met the cousin. He smiled.").pronouns
    assert {one.text: one.probability for one in plain.candidates}["the cousin"] < cited.confidence - 0.3


def test_as_a_solver_it_ignores_the_order_of_candidates_and_flags_absent_ones():
    text, names = "Mary thanked the boys and John, and she left.", ("John", "the boys", "Mary", "the king")
    forward, backward = Salience().solve(
        [PronounProblem("1", text, "she", text.index("she"), order) for order in (names, names[::-1])]
    )
    assert (forward.choice, forward.flags) == (2, ("not in the text: the king",))
    assert np.allclose(forward.scores, backward.scores[::-1])


def test_it_is_scored_like_any_solver_with_no_model(workspace):
    assert workspace.evaluate("salience", "starter").total == 60
