"""Retrofitting as in Faruqui, Dodge, Jauhar, Dyer, Hovy and Smith (2015)."""

import numpy as np

from kee.embeddings.word_graph import Links
from kee.vectors import Floats, unit_rows

ROUNDS = 10


def retrofit_faruqui(matrix: Floats, links: Links) -> Floats:
    """Put each linked word halfway between its own unit vector and the mean of its neighbours."""
    linked = np.union1d(links.first, links.second)
    neighbours = links.matrix(len(matrix))[linked][:, linked].astype(bool).astype(np.float32)
    degrees = np.maximum(neighbours.sum(axis=1), 1)[:, None]
    result = unit_rows(matrix)
    own = moved = result[linked]
    for _ in range(ROUNDS):
        moved = neighbours @ moved
        moved /= degrees
        moved += own
        moved /= 2
    result[linked] = np.where(moved.any(axis=1, keepdims=True), moved, own)  # neighbours may cancel a word
    return result
