import numpy as np
import pytest

TOPICS, TOPIC_WORDS = 8, 25


def write_topics(path, lines, seed=0):
    """Each line draws on one topic, so that good vectors put t3w1 near t3w2 and far from t4w1."""
    random = np.random.default_rng(seed)
    chances = 1 / np.arange(2, TOPIC_WORDS + 2)
    words = random.choice(TOPIC_WORDS, (lines, 12), p=chances / chances.sum())
    topics = random.integers(TOPICS, size=lines)
    rows = (" ".join(f"t{topic}w{word}" for word in row) for topic, row in zip(topics, words, strict=True))
    path.write_text("\n".join(rows) + "\n")
    return path


@pytest.fixture
def small_corpus(tmp_path):
    return write_topics(tmp_path / "small.txt", 3000)


@pytest.fixture(scope="session")
def large_corpus(tmp_path_factory):
    """Long enough to be shared among threads."""
    return write_topics(tmp_path_factory.mktemp("corpus") / "large.txt", 70_000)


@pytest.fixture
def topic_purity():
    def share_of_words_nearest_to_their_own_topic(vectors):
        return np.mean([vectors.neighbours(word, 1)[0][0][:2] == word[:2] for word in vectors.words])

    return share_of_words_nearest_to_their_own_topic
