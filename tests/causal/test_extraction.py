"""From raw text to pairs, through the real parser. The sentences are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.ingest.mining.extraction import mine_sentences
from kee.ingest.mining.sentences import select_sentences
from kee.limits import MAX_MINED_SENTENCE_CHARACTERS

pytestmark = pytest.mark.usefixtures("english")
MARKS = {
    "active-positive": "",
    "active-negative": "not ",
    "passive-positive": "be ",
    "passive-negative": "not be ",
}


def pairs(text):
    found, _ = mine_sentences(select_sentences(text).candidates)
    return [f"{MARKS[e.cause_role]}{e.cause} -> {MARKS[e.effect_role]}{e.effect}" for e in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dog was praised because it found the child.", ["find -> be praise"]),
        ("The teacher praised the boy because he won.", ["win -> be praise"]),
        ("He cried because the boys teased him.", ["be tease -> cry"]),
        ("She was fired because she was caught.", ["be catch -> be fire"]),
        ("He failed because he did not study.", ["not study -> fail"]),
        ("He didn't sleep because he was afraid.", ["afraid -> not sleep"]),
        ("He didn’t sleep because he was afraid.", ["afraid -> not sleep"]),
        ("They starved because nobody fed them.", ["not be feed -> starve"]),
        ("Because it rained, we stayed at home.", ["rain -> stay"]),
        ("She began to cry because she was tired and hungry.", ["tired -> cry", "hungry -> cry"]),
        ("He was unable to walk because he was weak.", ["weak -> not walk"]),
        ("They clapped because she was singing.", ["sing -> clap"]),
        ("Since he was hungry, he ate the bread.", ["hungry -> eat"]),
        ("He ran, for he was afraid.", ["afraid -> run"]),
        ("As she could not swim, she stayed on the shore.", ["not swim -> stay"]),
        ("It rained, so they stayed at home.", ["rain -> stay"]),
        ("He lied and was therefore dismissed.", ["lie -> be dismiss"]),
        ("The crops failed. As a result, the people starved.", ["fail -> starve"]),
        ("He was so tired that he slept.", ["tired -> sleep"]),
        ("The box was too heavy to lift.", ["heavy -> not be lift"]),
        ("She was glad to see him.", ["see -> glad"]),
        ("The judge fined him for stealing a horse.", ["steal -> be fine"]),
        ("He was convicted of stealing a horse.", ["steal -> be convict"]),
        ("She broke the vase, but he saved the cup by catching it.", ["catch -> save"]),
        ("She laughed when he fell.", ["fall -> laugh"]),
        ("He ran until he was tired.", ["run -> tired"]),
        ("She trembled with fear.", ["afraid -> tremble"]),
        ("Fearing a trap, she fled.", ["fear -> flee"]),
        ("He hit the vase, causing it to fall.", ["be hit -> fall"]),
    ],
)
def test_causal_sentences_give_their_pair_and_roles(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "He has lived here since he married.",
        "He waved as he left.",
        "She said so and smiled.",
        "He knelt, so as to pray.",
        "So far, and so long as it rains, we stay.",
        "He must be ill, for he wants nothing.",
        "The knife is used for cutting bread.",
        "He began by asking a question.",
        "She read when he slept.",
        "His father died when he was young.",
        "I was not surprised to hear it.",
        "He is only too happy to help.",
        "Did he fall because he slipped?",
        "He left not because he feared her.",
        "They bowed because he was a king.",
    ],
)
def test_other_uses_of_connectives_give_nothing(text):
    assert pairs(text) == []


def test_only_sentences_with_a_cue_are_chosen():
    selection = select_sentences("Mr. Ash sat.\u00a0Dr. Oak fell because he slipped! We ate; they slept.\n")
    assert selection == (["Dr. Oak fell because he slipped!"], 4, 0)


def test_a_hard_wrapped_sentence_is_joined():
    text = "When the long day was over at last the old farmer slept in the barn\nbecause he was tired.\n"
    assert select_sentences(text).candidates == [" ".join(text.split())]


def test_an_enormous_sentence_is_counted_and_left():
    selection = select_sentences(
        "he fell because " * MAX_MINED_SENTENCE_CHARACTERS + "end. He fell because he slipped."
    )
    assert selection == (["He fell because he slipped."], 2, 1)


@given(st.lists(st.sampled_from(["because", "so", ", so he", "fell", "\n", ".", '"', "=", "\t", "é", "--"])))
def test_any_text_gives_one_line_sentences_that_parse(pieces):
    selection = select_sentences(" ".join(pieces))
    assert len(selection.candidates) <= selection.sentences
    for sentence in selection.candidates:
        assert sentence == " ".join(sentence.split())
        assert sentence[0] not in "=+-@"
    assert all(found.cause != found.effect for found in mine_sentences(selection.candidates)[0])
