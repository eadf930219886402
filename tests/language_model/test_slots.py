import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.problems import PronounProblem
from kee.solvers.lm.slots import slot_of


def slot(marked, *candidates):
    before, pronoun, after = marked.split("*")
    return slot_of(PronounProblem("1", before + pronoun + after, pronoun, len(before), candidates))


@pytest.mark.parametrize(
    ("marked", "candidates", "written"),
    [
        ("Tom met the boys at *his* house.", ("Tom", "The boys"), ["Tom's", "the boys'"]),
        ("Ann thanked Mia for *her* help.", ("Ann", "Mia"), ["Ann's", "Mia's"]),
        ("Ann met Mia and lost *her* key.", ("Ann", "Mia"), ["Ann's", "Mia's"]),
        ("Ann met Mia and found *her* calm.", ("Ann", "Mia"), ["Ann", "Mia"]),
        ("Ann met Mia and thanked *her* for it.", ("Ann", "Mia"), ["Ann", "Mia"]),
        ("A cat saw an old dog. *It* ran.", ("A cat", "old dog"), ["The cat", "The old dog"]),
        ("Oil floats on water as *it* is light.", ("oil", "water"), ["oil", "water"]),
        ("The cup hit the jar and the *_* broke.", ("cup", "jar"), ["cup", "jar"]),
    ],
)
def test_candidates_are_written_as_the_place_needs(marked, candidates, written):
    assert ["".join(filling) for filling in slot(marked, *candidates).fillings] == written


@given(st.integers(0, 400), st.integers(0, 400), st.integers(0, 400))
def test_a_long_passage_keeps_the_candidates_and_says_that_it_was_shortened(first, second, third):
    marked = f"Ann {'one ' * first}met Mia {'two ' * second}and then *she* left {'three ' * third}."
    found = slot(marked, "Ann", "Mia")
    assert "Ann" in found.before and "Mia" in found.before
    assert found.before.endswith("and then ") and found.after.startswith(" left")
    assert len(f"{found.before} {found.after}".split()) < 250
    assert found.shortened == (f"{found.before}*she*{found.after}" != marked)
