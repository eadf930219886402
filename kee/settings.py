"""The only home of training defaults. Command options and recipe keys are made from these fields."""

import difflib
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self, TypeVar

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING

DEFAULT_WORKSPACE = "kee-workspace"
DEFAULT_MODEL = "default"
DEFAULT_SEED = 1
PRESETS = ("default", "paper")

Value = TypeVar("Value")


def setting(
    default: Value, meaning: str, *, within: tuple[float, float] | None = None, among: tuple[str, ...] = ()
) -> Value:
    return field(default=default, metadata={"meaning": meaning, "within": within, "among": among})


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_keys(given: Iterable[str], known: Sequence[str], kind: str) -> None:
    for key in given:
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            advice = f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(known)}."
            raise KeeError(f"Unknown {kind} {key!r}. {advice}")


@dataclass(frozen=True)
class Settings:
    """Checks each field made by `setting`: its type is its default's, and it keeps to its range."""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        check_keys(values, [entry.name for entry in fields(cls)], "setting")
        return cls(**values)

    def __post_init__(self) -> None:
        for entry in fields(self):
            value: Any = getattr(self, entry.name)
            name, kind = entry.name.replace("_", "-"), type(entry.default)
            if type(value) is not kind and (kind, type(value)) != (float, int):
                raise KeeError(f"{name} is {value!r}. Give a value like {entry.default!r}.")
            within, among = entry.metadata["within"], entry.metadata["among"]
            if within and not within[0] <= value <= within[1]:
                upper = "up" if within[1] == math.inf else f"to {within[1]:,}"
                raise KeeError(f"{name} is {value}. Give a number from {within[0]:,} {upper}.")
            if among and value not in among:
                raise KeeError(f"{name} is {value!r}. Choose from {', '.join(among)}.")


@dataclass(frozen=True)
class TrainSettings(Settings):
    """The skip-gram defaults are the paper's; the preset chooses how knowledge becomes constraints."""

    preset: str = setting("default", "Constraint rules: kee's own, or the paper's.", among=PRESETS)
    dim: int = setting(100, "Dimensions of a vector.", within=(1, 4096))
    window: int = setting(5, "Words of context on each side, at most.", within=(1, 100))
    negatives: int = setting(5, "Negative samples for each word.", within=(1, 100))
    sample: float = setting(1e-4, "Frequency above which a word is thinned; 0 keeps all.", within=(0, 1))
    min_count: int = setting(5, "Words seen less often are dropped.", within=(1, math.inf))
    epochs: int = setting(5, "Passes over the corpus.", within=(1, 100_000))
    learning_rate: float = setting(0.025, "First learning rate; it falls linearly.", within=(1e-9, 1e9))
    threads: int = setting(available_cores(), "Training threads.", within=(1, 1024))
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, 2**63 - 1))
    repeatable: bool = setting(True, "The same seed and threads give the same bytes.")
    cased: bool = setting(False, 'Keep letter case, so that "US" and "us" differ.')
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of text files that have no byte order mark.")
