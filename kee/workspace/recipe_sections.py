"""What the recipes of pipelines and of experiments share: TOML sections, checked key by key."""

import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from kee.bundled import DATA
from kee.catalogue import CATALOGUE, gensim_sample, in_data_folder
from kee.errors import KeeError, prefixed
from kee.files import DEFAULT_ENCODING, PathLike
from kee.graph.settings import PUBLIC_BASES, WORDNET
from kee.ingest.settings import IngestSettings
from kee.settings import Settings, check_keys
from kee.solvers.settings import SOLVERS
from kee.storage import home_path
from kee.workspace.constraints import Knowledge

_BUNDLED_FOLDER = DATA / "recipes"
KNOWLEDGE_KEYS = ("hold-out", "rules", "weights")

Table = dict[str, Any]
Kind = TypeVar("Kind", bound=Settings)


@dataclass(frozen=True)
class IngestStep:
    source: PathLike | None
    settings: IngestSettings


@dataclass(frozen=True)
class EvaluateStep:
    datasets: dict[str, PathLike]
    """By the name that the recipe gives."""
    solvers: list[str]
    encoding: str


@dataclass(frozen=True)
class RecipeFile:
    name: str
    folder: Path
    document: Table

    @classmethod
    def read(cls, recipe: PathLike, bundled: Sequence[str], encoding: str) -> "RecipeFile":
        from kee.workspace.recipe_text import read_toml

        name = str(recipe).lower()
        path = _BUNDLED_FOLDER / f"{name}.toml" if name in bundled else Path(os.path.realpath(recipe))
        if not path.is_file():
            raise KeeError(f"There is no recipe {recipe}. Name a TOML file, or {' or '.join(bundled)}.")
        return cls(name if name in bundled else str(path), path.parent, read_toml(path, encoding))

    def ingest_steps(self, sections: Table) -> dict[str, IngestStep]:
        bases, steps = child(sections, "ingest"), {}
        for kb in bases:
            with section(bases, kb, keys_of(IngestSettings, "source"), "ingest.") as table:
                source = text(table, "source")
                if not source and kb.lower() not in PUBLIC_BASES:
                    raise KeeError(
                        f"It is not {' or '.join(PUBLIC_BASES)}, so it needs a source. Name a file."
                    )
                bundled = "starter" if kb.lower() == WORDNET else None
                steps[kb] = IngestStep(
                    self.file(source, bundled) if source else None, settings_in(IngestSettings, table)
                )
        return steps

    def knowledge(self, table: Table) -> Knowledge:
        hold_out, rules = ([self.file(name) for name in texts(table, key)] for key in ("hold-out", "rules"))
        kb = texts(table, "kb") if "kb" in table else ["all"]
        return Knowledge(kb, hold_out, rules, child(table, "weights"))

    def evaluate_step(self, sections: Table) -> EvaluateStep:
        with section(sections, "evaluate", ("datasets", "solvers", "encoding")) as table:
            solvers = [solver.lower() for solver in texts(table, "solvers")]
            check_keys(solvers, SOLVERS, "solver")
            datasets = {name: self.file(name, "starter") for name in texts(table, "datasets")}
            if "evaluate" in sections and not datasets:
                raise KeeError('It names no datasets. Add them, as in datasets = ["pdp60"].')
            return EvaluateStep(datasets, solvers, text(table, "encoding") or DEFAULT_ENCODING)

    def file(self, name: str, bundled: str | None = None) -> PathLike:
        """An absolute path that exists, or the name of a data set that kee can fetch.

        The current folder plays no part, so a recipe means the same wherever it is run from.
        """
        path = gensim_sample(name) or self.folder / home_path(name)
        if name.lower() in (bundled, *CATALOGUE) and not path.is_file():
            return name.lower()
        # A recipe from Windows has backslashes, and files from macOS have decomposed accents.
        slashed = name.replace("\\", "/")
        spellings = (os.fsdecode(unicodedata.normalize(form, slashed).encode()) for form in ("NFC", "NFD"))
        for place in (path, *(self.folder / spelling for spelling in spellings)):
            if os.path.exists(place):  # noqa: PTH110 (Path's raises for too long a name)
                return place
        if found := in_data_folder(slashed):
            return found.absolute()
        raise KeeError(f"{name} is not at {path}, nor under KEE_DATA. Check the path.")


def child(parent: Table, name: str) -> Table:
    table = parent.get(name, {})
    if not isinstance(table, dict):
        raise KeeError(
            f"{name} is {table!r:.80}, where a section belongs, such as [train] or [ingest.wordnet]."
        )
    return table


@contextmanager
def section(parent: Table, name: str, keys: Sequence[str], within: str = "") -> Iterator[Table]:
    """The table of that name, empty if absent. Faults met in the block are said to lie in it."""
    table = child(parent, name)
    with prefixed(f"[{within}{name}]"):
        yield spelled(table, keys)


def spelled(table: Table, keys: Sequence[str]) -> Table:
    """Keys are spelled as options are, but Python's underscores and any letter case will do."""
    options: Table = {}
    for key, value in table.items():
        option = key.strip().lower().replace("_", "-").replace("–", "-")
        if option in options:
            raise KeeError(f"{option} is given twice. Remove one.")
        options[option] = value
    check_keys(options, keys, "key")
    return options


def keys_of(settings: type[Settings], *others: str) -> list[str]:
    return [*others, *(entry.name.replace("_", "-") for entry in fields(settings))]


def options_in(kind: type[Settings], table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): table[key] for key in keys_of(kind) if key in table}


def settings_in(kind: type[Kind], table: Mapping[str, Any]) -> Kind:
    return kind.of(options_in(kind, table))


def listed(table: Table, key: str) -> list[Any]:
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def texts(table: Table, key: str) -> list[str]:
    values = listed(table, key)
    if not all(isinstance(value, str) and value.strip() and "\0" not in value for value in values):
        raise KeeError(f"{key} is {table[key]!r}. Give text in quotes, and not empty.")
    return [value.strip() for value in values]


def text(table: Table, key: str) -> str | None:
    values = texts(table, key)
    if len(values) > 1:
        raise KeeError(f"{key} is {values!r}. Give only one.")
    return values[0] if values else None
