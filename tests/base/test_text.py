import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.text import find_tokens, normalise, tokenise

TEXT = st.text(st.sampled_from("aZé9 \n\t\u00a0.,'’-_\u0301İßΣＡﬁ\xad—“中") | st.characters(), max_size=40)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“Crohn’s,” she said--twice.", ["crohn's", "she", "said", "twice"]),
        ("An X-ray of B12 cost 1,020.50.", ["an", "x-ray", "of", "b12", "cost", "1,020.50"]),
        ("New_York and _italics_", ["new york", "and", "italics"]),
        ("the dogs' bowls,too", ["the", "dogs", "bowls", "too"]),
        ("Cafe\u0301 CAFÉ", ["café", "café"]),
        ("ｗｉｄｅ ﬁre hy\xadphen \ufeffmark", ["wide", "fire", "hyphen", "mark"]),
        (" ... \n", []),
    ],
)
def test_words(text, words):
    assert tokenise(text) == words


def test_cased_mode_keeps_only_the_case():
    assert tokenise("US us O’Hara", cased=True) == ["US", "us", "O'Hara"]


@given(TEXT, st.booleans())
def test_offsets_slice_the_same_words_in_order(text, cased):
    tokens = find_tokens(text, cased)
    assert [token.word for token in tokens] == tokenise(text, cased)
    assert all(normalise(text[start:end], cased) == word for word, start, end in tokens)
    bounds = [bound for token in tokens for bound in token[1:]]
    assert bounds == sorted(bounds)


@given(TEXT)
def test_chunks_between_white_space_can_be_tokenised_apart(text):
    """The corpus reader relies on it."""
    assert tokenise(text) == [word for chunk in text.split() for word in tokenise(chunk)]


@given(TEXT, st.booleans())
def test_a_token_is_spelled_as_the_graph_would_spell_it(text, cased):
    assert all(normalise(word, cased) == word for word in tokenise(text, cased))


@given(st.text("aeéñÅüç '-", max_size=20))
def test_composed_and_decomposed_accents_agree(text):
    assert tokenise(unicodedata.normalize("NFD", text)) == tokenise(text)
