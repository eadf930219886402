"""Models made from other tools' vectors: as they came, or by one of the published methods."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kee.constraint_pool import pair_keys
from kee.embeddings.faruqui import retrofit_faruqui
from kee.embeddings.numberbatch import retrofit_numberbatch, with_unknown_words
from kee.embeddings.vector_files import VectorFile
from kee.embeddings.word_graph import Links
from kee.text import tokenise
from kee.vectors import Floats, Vectors

_CASED_SHARE = 0.01  # a few marks such as <UNK> do not make a vocabulary cased


def as_model(words: list[str], matrix: Floats) -> Vectors:
    cased = sum(word != word.lower() for word in words) > _CASED_SHARE * len(words)
    return Vectors(words, matrix, np.zeros(len(words), np.int64), {"settings": {"cased": cased}})


def by_published_method(method: str, sources: Sequence[VectorFile], pairs: pa.Table) -> Vectors:
    if method == "numberbatch":
        words, matrix = retrofit_numberbatch(sources, pairs)
        links = Links.among(words, pairs)
    else:
        words, links = sources[0].words, Links.among(sources[0].words, pairs)
        matrix = retrofit_faruqui(sources[0].matrix, links)
    return replace(
        as_model(words, matrix), extras={"constrained_pairs": pair_keys(links.first, links.second)}
    )


def with_words_of(vectors: Vectors, texts: Iterable[str]) -> Vectors:
    """New words go last, so that the rows stored in the extras keep their meaning."""
    met = dict.fromkeys(word for text in texts for word in tokenise(text, vectors.cased))
    unknown = [word for word in met if vectors.find(word) is None]
    words, matrix = with_unknown_words(vectors.words, vectors.matrix, unknown)
    return replace(vectors, words=words, matrix=matrix, counts=np.zeros(len(words), np.int64))
