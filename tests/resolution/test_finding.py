"""Pronouns, candidates and entities in raw text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee import Workspace
from kee.problems import PronounProblem
from kee.solvers.agreement import AGREEMENT_FEATURES, agreement
from kee.solvers.salience.document import Document
from kee.solvers.salience.phrases import Kind
from kee.solvers.salience.tokens import LONGEST_SENTENCE, split_sentences
from kee.solvers.substitution import is_possessive, possessive

WORDS = """he She it its They her herself he's they’re Tom Mr. Ann's the a dog boys' and of saw was that
one n't
's ' " “ ” , . ? -- ( ) _ 😀 👩‍👩‍👧 é İ 3.5 - &"""
GAPS = [" ", " ", " ", "", "  ", "\r\n", "\n\n", "\t", "\N{NO-BREAK SPACE}"]
PROSE = st.lists(st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(GAPS)).map("".join), min_size=8)


def nouns(text):
    document = Document(text)
    return {
        document.words(p): p.entity for found in document.phrases for p in found if p.kind != Kind.PRONOUN
    }


@given(PROSE.map("".join) | st.text())
def test_every_offset_slices_the_text_as_given(text):
    result = Workspace().resolve(text, solver="salience", threshold=0, rewrite=True)
    starts = [pronoun.start for pronoun in result.pronouns]
    assert starts == sorted(set(starts))
    for pronoun in result.pronouns:
        for found in filter(None, (pronoun, pronoun.antecedent, *pronoun.candidates)):
            assert text[found.start : found.end] == found.text
        assert sum(candidate.probability for candidate in pronoun.candidates) <= 1 + 1e-5


def test_emoji_wraps_and_curly_quotes_change_only_the_offsets(resolve):
    text = "😀  Mr. Tom\r\nSawyer\tmet Ann 👩‍👩‍👧.\r\n“He’s late,” _she_ said."
    assert [(one.text, one.start, one.antecedent.text) for one in resolve(text).pronouns] == [
        ("He", text.index("He"), "Mr. Tom\r\nSawyer"),
        ("she", text.index("she"), "Ann"),
    ]


def test_only_third_person_pronouns_are_found(resolve):
    text = "I told you that the IT desk at https://x.it/he or her@it.org has their own know-it-all. Ask them."
    assert [one.text for one in resolve(text).pronouns] == ["their", "them"]


@pytest.mark.parametrize(
    ("text", "is_dummy"),
    [
        ("It is raining.", True),
        ("It was five o'clock.", True),
        ("It seems that Tom left.", True),
        ("It's important to lock the door.", True),
        ("It was Ann who called.", True),
        ("It took an hour to fix the tap.", True),
        ("The fog made it hard to see the road.", True),
        ("It is said that owls are wise.", True),
        ("The box stayed because it was hard to lift.", False),
        ("The box fell because it was too heavy to hold the lid.", False),
        ("We missed the train because it was early.", False),
        ("I like the plan. It seems good.", False),
        ("The soup is bad, and it is cold.", False),
    ],
)
def test_a_dummy_it_is_skipped(resolve, text, is_dummy):
    result = resolve(text)
    assert (len(result.skipped), len(result.pronouns)) == (is_dummy, not is_dummy)


def test_phrases_are_whole():
    found = nouns("The dog bit Tom's old aunt, and the Bank of Japan gave Ann and Bo a cup of tea.")
    assert {"The dog", "Tom", "Tom's old aunt", "the Bank of Japan", "Ann and Bo", "a cup of tea"} <= set(
        found
    )


def test_aliases_are_one_entity_and_namesakes_are_not():
    entity = nouns("Mr. Tom Sawyer met Mrs. Sawyer. Tom had a red car. The car hit the blue car.")
    assert entity["Mr. Tom Sawyer"] == entity["Tom"] != entity["Mrs. Sawyer"]
    assert entity["a red car"] == entity["The car"] != entity["the blue car"]


def test_sentences_end_at_stops_and_blank_lines_but_not_at_titles_or_wraps():
    text = 'A title\n\nDr. J. Lee saw\nAnn. "Why?" she asked. "Go!" Bo left.'
    assert [one[0].text for one in split_sentences(text)] == ["A", "Dr.", '"', '"', "Bo"]


def test_text_without_stops_is_parted_and_nothing_is_lost(resolve):
    text = "Tom saw his dog and " * 200
    assert max(map(len, split_sentences(text))) == LONGEST_SENTENCE
    assert len(resolve(text).pronouns) == 200


def features(text, pronoun, *candidates):
    rows = agreement(PronounProblem("1", text, pronoun, text.rindex(pronoun), candidates))
    return [
        {name for name, value in zip(AGREEMENT_FEATURES, row, strict=True) if value > 0.6} for row in rows
    ]


def test_agreement_comes_from_the_words_and_the_text():
    smith, boys, tom, box, absent = features(
        "Mrs. Smith gave the boys and Tom a box, as she said.",
        "she",
        "Smith",
        "the boys",
        "Tom",
        "a box",
        "Al's aunt",
    )
    assert smith == absent == {"number agrees", "gender agrees", "kind agrees"}
    assert "number clashes" in boys
    assert "given name clashes" in tom
    assert "kind clashes" in box


@pytest.mark.parametrize("pronoun", ["he", "she"])
def test_no_occupation_has_a_gender(pronoun):
    rows = features(f"So {pronoun} left.", pronoun, "the nurse", "the engineer", "the secretary", "the boss")
    assert rows == [{"number agrees", "kind agrees"}] * 4


@pytest.mark.parametrize(
    ("before", "after", "owns"),
    [
        ("Tom took ", " coat.", True),
        ("Tom likes ", " very old car.", True),
        ("Tom admired ", " work.", True),
        ("Tom thanked ", " for it.", False),
        ("Tom made ", " laugh.", False),
        ("Tom made ", " happy.", False),
        ("Tom gave ", " money.", False),
        ("Tom saw ", " yesterday.", False),
    ],
)
def test_her_as_owner_or_object(before, after, owns):
    assert is_possessive("her", after, before) == owns


@pytest.mark.parametrize("owner", ["Tom's", "James's", "the boys'", "the boss's", "the Smiths'", "the men's"])
def test_possessives(owner):
    assert possessive(owner.partition("'")[0]) == owner


def test_a_stressed_word_is_no_name():
    assert list(nouns("The dog was VERY tired, and so was NASA.")) == ["The dog", "NASA"]
