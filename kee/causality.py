"""The causal strength of a pair, shared by the miner, the reader and the solver."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Number = TypeVar("Number", float, NDArray[np.float64])


def causal_strength(count: Number, expected: Number) -> Number:
    """From 0 to 1. `expected` is the count if causes met effects by chance; the 1 doubts lone sightings."""
    return count / (count + expected + 1)
