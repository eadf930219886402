import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.solvers.reading.lexicon import Dictionary
from kee.solvers.reading.words import number_in, sentences_of, words_of
from kee.vectors import Vectors


@pytest.mark.parametrize(
    "spellings",
    [
        ["$20.00", "$ 20", "20 dollars", "Twenty dollars", "$20 dollars"],
        ["25", "twenty-five", "twenty five"],
        ["1,200", "1200.0", "twelve hundred"],
        ["340", "three hundred forty"],
        ["7:00 p.m.", "7pm", "seven PM"],
        ["I didn't, can't.", "I did n't , ca n't .", "i did not cannot", "I didn’t can’t"],
        ["I'm Mom's", "I 'm Mom 's"],
    ],
)
def test_spellings_give_the_same_words(spellings):
    assert len({tuple(words_of(each)) for each in spellings}) == 1


@given(st.integers(0, 10**9))
def test_a_price_keeps_its_value(cents):
    price, unit = words_of(f"${cents / 100:,.2f}")
    assert (number_in(price), unit) == (cents / 100, "dollars")


@given(st.text(st.sampled_from("aB1 .!?\n\"'$,")))
def test_sentences_lose_nothing_and_are_quotations(story):
    sentences = sentences_of(story)
    assert all(sentence in story for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(story.split())


def test_sentences_end_at_stops_but_not_in_names_or_numbers():
    expected = ["Dr. Lee paid $2.50.", 'He said "Go!"', "We went .", "It rained"]
    assert sentences_of('Dr. Lee paid $2.50. He said "Go!" We went .It rained') == expected


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("stove", ["stove"]),
        ("paris", ["Paris"]),
        ("vacuumed", ["vacuum"]),
        ("stovetop", ["stove", "top"]),
        ("vacuumish", ["vacuum"]),
        ("topaz", []),
        ("2019", []),
    ],
)
def test_an_unknown_word_borrows_the_vectors_of_its_parts(word, found):
    words = ["stove", "top", "vacuum", "Paris", "201"]
    dictionary = Dictionary(Vectors(words, np.eye(5, dtype=np.float32), np.zeros(5, np.int64)))
    assert [words[row] for row in dictionary.rows(word)] == found
