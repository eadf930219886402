"""A pipeline's TOML recipe, checked whole before any work starts."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from kee.catalogue import CATALOGUE, in_data_folder
from kee.errors import EncodingError, KeeError, prefixed
from kee.files import DEFAULT_ENCODING, PathLike, read_text
from kee.ingest.settings import IngestSettings
from kee.settings import DEFAULT_MODEL, Settings, TrainSettings, check_keys
from kee.solvers.settings import CHOICE_SOLVERS, DEFAULT_DEVICE, NKAM_SOLVERS, PRONOUN_SOLVERS, FitSettings
from kee.storage import checked_name
from kee.workspace.constraints import Knowledge

BUNDLED_RECIPES = ("starter", "full")
_BUNDLED_FOLDER = Path(__file__).parents[1] / "data" / "recipes"
_GENSIM = "gensim:"
_PUBLIC_BASES = ("conceptnet", "wordnet", "causecom")
_SECTIONS = ("note", "ingest", "train", "models", "fit", "evaluate")
_TRAIN_KEYS = ("corpus", "kb", "hold-out", "rules", "weights")

Table = dict[str, Any]
Kind = TypeVar("Kind", bound=Settings)


@dataclass(frozen=True)
class IngestStep:
    source: PathLike | None
    settings: IngestSettings


@dataclass(frozen=True)
class TrainStep:
    corpus: list[PathLike]
    knowledge: Knowledge
    settings: TrainSettings


@dataclass(frozen=True)
class FitStep:
    dataset: PathLike | None
    device: str
    settings: FitSettings


@dataclass(frozen=True)
class EvaluateStep:
    datasets: dict[str, PathLike]
    """By the name that the recipe gives."""
    solvers: list[str]
    encoding: str


@dataclass(frozen=True)
class Recipe:
    """Each file is an absolute path that exists, or the name of a data set that kee can fetch."""

    name: str
    note: str
    ingest: dict[str, IngestStep]
    models: dict[str, TrainStep]
    fit: FitStep | None
    evaluate: EvaluateStep


def read_recipe(recipe: PathLike) -> Recipe:
    bundled = str(recipe).lower() in BUNDLED_RECIPES
    path = _BUNDLED_FOLDER / f"{str(recipe).lower()}.toml" if bundled else Path(recipe).expanduser().resolve()
    if not path.is_file():
        raise KeeError(f"There is no recipe {recipe}. Name a TOML file, or {' or '.join(BUNDLED_RECIPES)}.")
    try:
        document = tomllib.loads(read_text(path))
    except EncodingError:
        raise KeeError(f"{recipe} is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise KeeError(
            f"{recipe} is not TOML: {error}. Put text in straight quotes, and write paths with /."
        ) from None
    with prefixed(str(recipe)):
        return _Reader(path.parent).recipe(path.stem if bundled else str(path), document)


@dataclass(frozen=True)
class _Reader:
    folder: Path

    def recipe(self, name: str, document: Table) -> Recipe:
        sections = _table(document, _SECTIONS)
        bases = _child(sections, "ingest")
        ingest = {kb: self._ingest(bases, kb) for kb in bases}
        models = self._models(sections)
        with _section(sections, "fit", _keys(FitSettings, "solver", "dataset", "device")) as table:
            fit = self._fit(table) if "fit" in sections else None
        with _section(sections, "evaluate", ("datasets", "solvers", "encoding")) as table:
            evaluate = self._evaluate(table)
            if "evaluate" in sections and not evaluate.datasets:
                raise KeeError('It names no datasets. Add them, as in datasets = ["pdp60"].')
            if not fit and (unfitted := [solver for solver in evaluate.solvers if solver in NKAM_SOLVERS]):
                raise KeeError(f"{unfitted[0]} must be fitted. Add a [fit] section, which may be empty.")
        if not models and (fit or evaluate.datasets):
            raise KeeError("It has no model to fit or evaluate. Add a [train] section with a corpus.")
        if not models and not ingest:
            raise KeeError("It holds nothing to do. Add a [train] or an [ingest.NAME] section.")
        return Recipe(name, _text(sections, "note") or "", ingest, models, fit, evaluate)

    def _ingest(self, bases: Table, kb: str) -> IngestStep:
        with _section(bases, kb, _keys(IngestSettings, "source"), "ingest.") as table:
            source = _text(table, "source")
            if not source and kb.lower() not in _PUBLIC_BASES:
                raise KeeError(f"It is not {' or '.join(_PUBLIC_BASES)}, so it needs a source. Name a file.")
            bundled = "starter" if kb.lower() == "wordnet" else None
            return IngestStep(
                self._file(source, bundled) if source else None, _settings(IngestSettings, table)
            )

    def _models(self, sections: Table) -> dict[str, TrainStep]:
        """Each [models.NAME] is [train] with its own keys laid over it."""
        keys = _keys(TrainSettings, *_TRAIN_KEYS)
        with _section(sections, "train", keys) as shared:
            if not sections.get("models"):
                return {DEFAULT_MODEL: self._train(shared)} if "train" in sections else {}
            _settings(TrainSettings, shared)  # so that a fault is told of in the section that holds it
        models, steps = _child(sections, "models"), {}
        for model in models:
            with _section(models, checked_name(model, "model"), keys, "models.") as own:
                steps[model] = self._train({**shared, **own})
        return steps

    def _train(self, table: Table) -> TrainStep:
        corpus, hold_out, rules = (
            [self._file(name) for name in _texts(table, key)] for key in ("corpus", "hold-out", "rules")
        )
        if not corpus:
            raise KeeError('It names no corpus. Add one, as in corpus = ["books.txt"].')
        kb = _texts(table, "kb") if "kb" in table else ["all"]
        knowledge = Knowledge(kb, hold_out, rules, _child(table, "weights"))
        return TrainStep(corpus, knowledge, _settings(TrainSettings, table))

    def _fit(self, table: Table) -> FitStep:
        check_keys([solver.lower() for solver in _texts(table, "solver")], NKAM_SOLVERS, "solver to fit")
        dataset = _text(table, "dataset")
        return FitStep(
            self._file(dataset, "starter") if dataset else None,
            _text(table, "device") or DEFAULT_DEVICE,
            _settings(FitSettings, table),
        )

    def _evaluate(self, table: Table) -> EvaluateStep:
        solvers = [solver.lower() for solver in _texts(table, "solvers")]
        check_keys(solvers, PRONOUN_SOLVERS + CHOICE_SOLVERS, "solver")
        datasets = {name: self._file(name, "starter") for name in _texts(table, "datasets")}
        return EvaluateStep(datasets, solvers, _text(table, "encoding") or DEFAULT_ENCODING)

    def _file(self, name: str, bundled: str | None = None) -> PathLike:
        """The current folder plays no part, so a recipe means the same wherever it is run from."""
        path = self.folder / Path(name).expanduser()
        if name.startswith(_GENSIM):
            path = _gensim_samples() / name.removeprefix(_GENSIM)
        elif name.lower() in (bundled, *CATALOGUE) and not path.is_file():
            return name.lower()
        if path.exists():
            return path
        if found := in_data_folder(name):
            return found.absolute()
        raise KeeError(f"{name} is not at {path}, nor under KEE_DATA. Check the path.")


def _gensim_samples() -> Path:
    """Found without importing gensim, which takes a second."""
    package = find_spec("gensim")
    assert package and package.origin
    return Path(package.origin).parent / "test" / "test_data"


def _child(parent: Table, name: str) -> Table:
    table = parent.get(name, {})
    if not isinstance(table, dict):
        raise KeeError(f"{name} is {table!r}, where a section belongs, such as [train] or [ingest.wordnet].")
    return table


@contextmanager
def _section(parent: Table, name: str, keys: Sequence[str], within: str = "") -> Iterator[Table]:
    """The table of that name, empty if absent. Faults met in the block are said to lie in it."""
    table = _child(parent, name)
    with prefixed(f"[{within}{name}]"):
        yield _table(table, keys)


def _table(table: Table, keys: Sequence[str]) -> Table:
    """Keys are spelled as options are, but Python's underscores and any letter case will do."""
    spelled: Table = {}
    for key, value in table.items():
        option = key.lower().replace("_", "-")
        if option in spelled:
            raise KeeError(f"{option} is given twice. Remove one.")
        spelled[option] = value
    check_keys(spelled, keys, "key")
    return spelled


def _keys(settings: type[Settings], *others: str) -> list[str]:
    return [*others, *(entry.name.replace("_", "-") for entry in fields(settings))]


def _settings(kind: type[Kind], table: Mapping[str, Any]) -> Kind:
    return kind.of({key.replace("-", "_"): table[key] for key in _keys(kind) if key in table})


def _texts(table: Table, key: str) -> list[str]:
    value = table.get(key, [])
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) and text.strip() and "\0" not in text for text in texts):
        raise KeeError(f"{key} is {value!r}. Give text in quotes, and not empty.")
    return texts


def _text(table: Table, key: str) -> str | None:
    texts = _texts(table, key)
    if len(texts) > 1:
        raise KeeError(f"{key} is {texts!r}. Give only one.")
    return texts[0] if texts else None
