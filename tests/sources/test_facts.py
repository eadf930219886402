import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.facts import is_negative, make_facts, merge, normalised, relation_name
from kee.text import normalise


@given(
    st.lists(st.text(st.sampled_from("aB_ '’é\u0301\t\n.İ") | st.characters(codec="utf-8"))), st.booleans()
)
def test_a_column_is_normalised_as_each_name_would_be(names, cased):
    assert normalised(names, cased).to_pylist() == [normalise(name, cased) for name in names]


def test_duplicates_merge_and_only_symmetric_relations_lose_their_direction(triples):
    facts = make_facts(
        ["b", "a", "b", "a", "c"], ["Synonym", "Synonym", "IsA", "IsA", "IsA"], ["a", "b", "a", "b", "c"],
        weight=[3.0, 1.0, 1.0, 2.0, 1.0],
    )  # fmt: skip
    reading = merge(facts)
    assert triples(reading) == {("a", "Synonym", "b"): 3, ("b", "IsA", "a"): 1, ("a", "IsA", "b"): 2}
    assert reading.skipped == {"duplicate": 1, "same word at both ends": 1}
    assert sorted(reading.facts["count"].to_pylist()) == [1, 1, 2]


def test_roles_are_part_of_a_facts_identity():
    facts = make_facts(["win"] * 2, "Causes", ["glad"] * 2, cause_role=["active-positive", "active-negative"])
    assert len(merge(facts).facts) == 2


@pytest.mark.parametrize(
    ("typed", "name"),
    [("is_a", "IsA"), ("/r/UsedFor", "UsedFor"), ("OPPOSITE", "Antonym"), (" Sold  in", "Sold in")],
)
def test_relation_names(typed, name):
    assert relation_name(typed) == name


def test_negative_relations():
    assert all(map(is_negative, ["Antonym", "NotDesires", "not sold in", "NotSoldIn"]))
    assert not any(map(is_negative, ["Synonym", "Notable", "notifies"]))
