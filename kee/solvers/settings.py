"""The solvers' names, and the only home of fitting defaults."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_SEED, Settings, available_cores, setting

NKAM_SOLVERS = ("nkam", "combined")
PAPER_SOLVERS = ("combined", "nkam", "ussm")
PRONOUN_SOLVERS = (*PAPER_SOLVERS, "lm", "hybrid", "salience")
CAUSAL_SOLVERS = ("causal", "cooccurrence")
FITTED_READERS = ("reader", "elirf", "qa-lstm", "bidaf")
READING_SOLVERS = ("lm-reader", *FITTED_READERS)
CHOICE_SOLVERS = CAUSAL_SOLVERS + READING_SOLVERS
SOLVERS = PRONOUN_SOLVERS + CHOICE_SOLVERS
FITTED_SOLVERS = (*NKAM_SOLVERS, "lm", *FITTED_READERS)
DEFAULT_DATASET = "pdp60"
DEFAULT_DEVICE = "auto"
DEVICE_MEANING = "Where networks run: auto, cpu, cuda:1, mps..."
DEFAULT_BACKBONE = "FacebookAI/roberta-large"


def check_solver(solver: str, among: Sequence[str], clause: str) -> str:
    if solver.lower() not in among:
        raise KeeError(f"No solver named {solver!r} {clause}. Choose from {', '.join(among)}.")
    return solver.lower()


@dataclass(frozen=True)
class BackboneSettings(Settings):
    """How a solver's language model is had and run."""

    backbone: str = setting(
        "",
        "A language model on the Hugging Face hub, or its folder. Else roberta-large for lm and hybrid, "
        "and flan-t5-large for lm-reader.",
    )
    precision: str = setting(
        "auto", "Of the language model. auto is int8 on an x86 CPU.", among=("auto", "float32", "int8")
    )


@dataclass(frozen=True)
class SolverSettings(BackboneSettings):
    adapter: str = setting(
        "auto", "Of lm and hybrid. auto is your fitted one, else kee's.", among=("auto", "shipped", "none")
    )
    evidence: str = setting(
        "auto",
        "words: lm and hybrid cite context words, in 5 times the time. auto: not when scoring a data set.",
        among=("auto", "words", "brief"),
    )
    attention: str = setting(
        "auto",
        "Of lm-reader. shared reads a story once for all its questions. auto: only when scoring a data set.",
        among=("auto", "full", "shared"),
    )
    device: str = setting(DEFAULT_DEVICE, DEVICE_MEANING)


@dataclass(frozen=True)
class AdapterSettings(BackboneSettings):
    start: str = setting("shipped", "Go on from kee's adapter, or from none.", among=("shipped", "none"))
    rank: int = setting(8, "Rank of the adapter.", within=(1, 256))
    depth: float = setting(0.67, "Share of the layers to adapt, from the top.", within=(0, 1))
    batch: int = setting(16, "Examples in a step.", within=(1, 4096))
    epochs: int = setting(1, "Passes over the data, at most.", within=(1, 1000))
    learning_rate: float = setting(7e-4, "Adam's learning rate.", within=(1e-9, 1e9))
    threads: int = setting(available_cores(), "CPU threads.", within=(1, 1024))
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, 2**63 - 1))
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of a data set that has no byte order mark.")


@dataclass(frozen=True)
class FitSettings(Settings):
    pairs: int = setting(300_000, "Pairs to make from the corpus, at most.", within=(2, 100_000_000))
    corpus_pairs: str = setting(
        "auto",
        "Pairs that nkam makes from the corpus. auto: repeats, unless a data set is given.",
        among=("auto", "repeats", "pronouns"),
    )
    dropout: float = setting(0.0, "Share of the units dropped while fitting.", within=(0, 0.95))
    weight_decay: float = setting(0.0, "AdamW's weight decay.", within=(0, 100))
    hidden: int = setting(300, "Hidden units.", within=(1, 16_384))
    epochs: int = setting(5, "Passes over the data, at most.", within=(1, math.inf))
    learning_rate: float = setting(1e-3, "Adam's learning rate.", within=(1e-9, 1e9))
    threads: int = setting(1, "CPU threads. More help only a large network on idle cores.", within=(1, 1024))
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, 2**63 - 1))
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of a data set that has no byte order mark.")
