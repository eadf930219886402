"""The only home of training defaults. Command options and recipe keys are made from these fields."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self, TypeVar

from kee.errors import KeeError, check_text
from kee.files import DEFAULT_ENCODING
from kee.limits import MAX_TRAINED_DIM
from kee.storage import home_path

DEFAULT_WORKSPACE = "kee-workspace"
DEFAULT_MODEL = "default"
DEFAULT_SEED = 1
PRESETS = ("default", "paper")
_LARGEST = 2**63 - 1

Value = TypeVar("Value")


def setting(
    default: Value, meaning: str, *, within: tuple[float, float] | None = None, among: tuple[str, ...] = ()
) -> Value:
    metadata = {"meaning": meaning, "within": within, "among": among, "all_cores": type(default) is _Cores}
    plain: Value = plain_value(default)
    return field(default=plain, metadata=metadata)


class _Cores(int):
    """Lets help say "all cores", which holds on every machine."""


def available_cores() -> int:
    return _Cores(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def check_keys(given: Iterable[str], known: Sequence[str], kind: str) -> None:
    for key in given:
        if key not in known:
            from difflib import get_close_matches

            close = get_close_matches(key, known, n=1)
            choice = f"Choose from {', '.join(known)}." if known else "None is in use here, so remove it."
            advice = f"Did you mean {close[0]!r}?" if close else choice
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
            object.__setattr__(self, entry.name, _checked(entry, getattr(self, entry.name)))


def plain_value(value: Any) -> Any:
    """NumPy's numbers as Python's own, which JSON can store."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)
    return value


def home_expanded(text: str) -> str:
    """Absolute, so that no library takes Word's ~$draft.txt for a user's home."""
    return str(home_path(text).absolute()) if text.startswith("~") else text


def _checked(entry: "Field[Any]", given: Any) -> Any:
    name, kind = entry.name.replace("_", "-"), type(entry.default)
    within, among = entry.metadata["within"], entry.metadata["among"]
    value: Any = os.fsdecode(given) if isinstance(given, os.PathLike) else plain_value(given)
    if type(value) is not kind and (kind, type(value)) != (float, int):
        example = "text" if entry.default == "" else f"a value like {entry.default!r}"
        raise KeeError(f"{name} is {given!r:.60}. Give {example}.")
    if within and not within[0] <= value <= min(within[1], _LARGEST):
        is_open = within[1] == math.inf and not value > _LARGEST
        upper = "up" if is_open else f"to {min(within[1], _LARGEST):,}"
        raise KeeError(f"{name} is {value}. Give a number from {within[0]:,} {upper}.")
    if not isinstance(value, str):
        return value
    if among and value.strip().lower() not in among:
        raise KeeError(f"{name} is {value!r:.60}. Choose from {', '.join(among)}.")
    if "\0" in value:
        raise KeeError(f"{name} holds a NUL character. Remove it.")
    return value.strip().lower() if among else home_expanded(check_text(name, value))


@dataclass(frozen=True)
class TrainSettings(Settings):
    """The skip-gram defaults are the paper's; the preset chooses how knowledge becomes constraints."""

    preset: str = setting("default", "Constraint rules: kee's own, or the paper's.", among=PRESETS)
    dim: int = setting(100, "Dimensions of a vector.", within=(1, MAX_TRAINED_DIM))
    window: int = setting(5, "Words of context on each side, at most.", within=(1, 100))
    negatives: int = setting(5, "Negative samples for each word.", within=(1, 100))
    sample: float = setting(1e-4, "Frequency above which a word is thinned; 0 keeps all.", within=(0, 1))
    min_count: int = setting(5, "Words seen less often are dropped.", within=(1, math.inf))
    epochs: int = setting(5, "Passes over the corpus.", within=(1, 100_000))
    learning_rate: float = setting(0.025, "First learning rate; it falls linearly.", within=(1e-9, 1e9))
    threads: int = setting(available_cores(), "Training threads.", within=(1, 1024))
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, _LARGEST))
    repeatable: bool = setting(True, "The same seed and threads give the same bytes.")
    cased: bool = setting(False, 'Keep letter case, so that "US" and "us" differ.')
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of text files that have no byte order mark.")
