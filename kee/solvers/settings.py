"""The solvers' names, and the only home of fitting defaults."""

import math
from dataclasses import dataclass

from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_SEED, Settings, setting

PRONOUN_SOLVERS = ("combined", "nkam", "ussm")
CHOICE_SOLVERS = ("causal", "cooccurrence")
"""The first of each is the default for its kind of problem."""
FITTED_SOLVERS = ("nkam", "combined")
DEFAULT_DATASET = "pdp60"
DEFAULT_DEVICE = "auto"


@dataclass(frozen=True)
class FitSettings(Settings):
    pairs: int = setting(300_000, "Pairs to make from the corpus, at most.", within=(2, 100_000_000))
    hidden: int = setting(300, "Hidden units.", within=(1, 16_384))
    epochs: int = setting(5, "Passes over the pairs, at most.", within=(1, math.inf))
    learning_rate: float = setting(1e-3, "Adam's learning rate.", within=(1e-9, 1e9))
    threads: int = setting(1, "CPU threads. More help only a large network on idle cores.", within=(1, 1024))
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, 2**63 - 1))
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of a data set that has no byte order mark.")
