from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.embeddings.numbering import Numbering
from kee.embeddings.sampling import draw_negatives, make_odds, thin
from kee.embeddings.schedule import Schedule
from kee.embeddings.skipgram import Text
from kee.embeddings.token_cache import LINE_END, TokenCache
from kee.embeddings.vocabulary import choose_vocabulary
from kee.settings import TrainSettings
from kee.text import tokenise

PIECES = st.sampled_from(
    [*"aAbé É1 \t\n\n.,'’-_\"“—\u00a0\u0301\u2028İß😀", "--", "a" * 9, "\x7f", "x-ray", "20.00"]
)


def numbered_lines(blocks, cased=False, phrases=()):
    numbering = Numbering(cased, phrases)
    tokens = [token for part in numbering.number(iter(blocks)) for token in part]
    text = "|".join("\n" if token == LINE_END else numbering.words[token] for token in tokens)
    return [line.strip("|").split("|") for line in text.split("\n") if line.strip("|")]


@given(
    st.lists(st.lists(PIECES, max_size=40).map("".join), max_size=4),
    st.booleans(),
    st.sampled_from([8, 1024]),
)
def test_the_fast_reader_gives_the_tokenisers_words_even_when_its_table_fills(texts, cased, slots):
    blocks = [text + "\n" for text in texts]
    lines = [tokenise(line, cased) for line in "".join(blocks).split("\n")]
    with mock.patch("kee.embeddings.chunks._SLOTS", slots):
        assert numbered_lines(blocks, cased) == [line for line in lines if line]


def test_the_longest_phrase_wins_and_none_crosses_a_line():
    phrases = ["heart attack", "heart attack risk", "attack dog"]
    assert numbered_lines(["Heart attack risk, heart attack dog\nheart\nattack\n"], phrases=phrases) == [
        ["heart attack risk", "heart attack", "dog"],
        ["heart"],
        ["attack"],
    ]


@given(st.integers(1, 10**7), st.integers(1, 64), st.integers(1, 3), st.integers(1, 20))
def test_each_epoch_covers_the_corpus_once_within_its_buffers(tokens, threads, processes, epochs):
    schedule = Schedule(tokens, TrainSettings(threads=threads, epochs=epochs), processes)
    turns = [
        schedule.spans(epochs // 2, schedule.turn(number, process, thread))
        for number, process, thread in np.ndindex(len(schedule.rounds), processes, schedule.threads)
        if schedule.rounds[number].epoch == epochs // 2
    ]
    starts, stops = np.sort(np.concatenate(turns), axis=0).T
    assert [*starts, tokens] == [0, *stops]
    assert max(np.diff(turn).sum() for turn in turns) <= schedule.longest_turn


@pytest.fixture
def counted():
    counts = np.array([0, 400_000, 40_000, 4000, 2])
    tokens = np.random.default_rng(0).permutation(np.repeat(np.arange(5, dtype=np.int32), counts))
    cache = TokenCache(tokens, ["", "the", "cat", "purr", "rare"], counts, [], "")
    return cache, choose_vocabulary(cache, 5)


def test_thinning_follows_word2vecs_formula(counted):
    cache, vocabulary = counted
    size = len(cache.tokens)
    text = Text(*(np.zeros(size + 40, kind) for kind in (np.int32, np.float32, np.float32)))
    length = thin(cache.tokens, np.array([[0, size]]), make_odds(cache, vocabulary, 0.01, 5), 8, text, 16)
    threshold = 0.01 * vocabulary.counts.sum()
    chance = np.minimum((np.sqrt(vocabulary.counts / threshold) + 1) * threshold / vocabulary.counts, 1)
    np.testing.assert_allclose(
        np.bincount(text.words[16 : 16 + length]), chance * vocabulary.counts, rtol=0.02
    )


def test_negatives_follow_counts_to_the_power_three_quarters(counted):
    drawn = draw_negatives(make_odds(*counted, 0.01, 5).negative_table, 3, 100_000)
    wanted = counted[1].counts ** 0.75
    np.testing.assert_allclose(np.bincount(drawn) / len(drawn), wanted / wanted.sum(), rtol=0.01)
