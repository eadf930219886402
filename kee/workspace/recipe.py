"""A pipeline's TOML recipe, checked whole before any work starts."""

from dataclasses import dataclass

from kee.errors import KeeError, prefixed
from kee.files import DEFAULT_ENCODING, PathLike
from kee.settings import DEFAULT_MODEL, TrainSettings, check_keys
from kee.solvers.settings import DEFAULT_DEVICE, FITTED_READERS, NKAM_SOLVERS, FitSettings
from kee.storage import checked_name
from kee.workspace.constraints import Knowledge
from kee.workspace.recipe_sections import (
    KNOWLEDGE_KEYS,
    EvaluateStep,
    IngestStep,
    RecipeFile,
    Table,
    child,
    keys_of,
    section,
    settings_in,
    spelled,
    text,
    texts,
)

BUNDLED_RECIPES = ("starter", "full")
_SECTIONS = ("note", "ingest", "train", "models", "fit", "evaluate")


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
class Recipe:
    """Each file is an absolute path that exists, or the name of a data set that kee can fetch."""

    name: str
    note: str
    ingest: dict[str, IngestStep]
    models: dict[str, TrainStep]
    fit: FitStep | None
    evaluate: EvaluateStep


def read_recipe(recipe: PathLike, encoding: str = DEFAULT_ENCODING) -> Recipe:
    file = RecipeFile.read(recipe, BUNDLED_RECIPES, encoding)
    with prefixed(str(recipe)):
        sections = spelled(file.document, _SECTIONS)
        ingest, models = file.ingest_steps(sections), _models(file, sections)
        with section(sections, "fit", keys_of(FitSettings, "solver", "dataset", "device")) as table:
            fit = _fit(file, table) if "fit" in sections else None
        evaluate = file.evaluate_step(sections)
        if not fit and (unfitted := [solver for solver in evaluate.solvers if solver in NKAM_SOLVERS]):
            raise KeeError(
                f"[evaluate]: {unfitted[0]} must be fitted. Add a [fit] section, which may be empty."
            )
        if readers := [solver for solver in evaluate.solvers if solver in FITTED_READERS]:
            raise KeeError(f"[evaluate]: A pipeline does not fit {readers[0]}. Use `kee experiment`.")
        if not models and (fit or evaluate.datasets):
            raise KeeError("It has no model to fit or evaluate. Add a [train] section with a corpus.")
        if not models and not ingest:
            raise KeeError("It holds nothing to do. Add a [train] or an [ingest.NAME] section.")
        return Recipe(file.name, text(sections, "note") or "", ingest, models, fit, evaluate)


def _models(file: RecipeFile, sections: Table) -> dict[str, TrainStep]:
    """Each [models.NAME] is [train] with its own keys laid over it."""
    keys = keys_of(TrainSettings, "corpus", "kb", *KNOWLEDGE_KEYS)
    with section(sections, "train", keys) as shared:
        if not sections.get("models"):
            return {DEFAULT_MODEL: _train(file, shared)} if "train" in sections else {}
        settings_in(TrainSettings, shared)  # so that a fault is told of in the section that holds it
    models, steps = child(sections, "models"), {}
    for model in models:
        with section(models, checked_name(model, "model"), keys, "models.") as own:
            steps[model] = _train(file, {**shared, **own})
    return steps


def _train(file: RecipeFile, table: Table) -> TrainStep:
    corpus = [file.file(name) for name in texts(table, "corpus")]
    if not corpus:
        raise KeeError('It names no corpus. Add one, as in corpus = ["books.txt"].')
    return TrainStep(corpus, file.knowledge(table), settings_in(TrainSettings, table))


def _fit(file: RecipeFile, table: Table) -> FitStep:
    check_keys([solver.lower() for solver in texts(table, "solver")], NKAM_SOLVERS, "solver to fit")
    dataset = text(table, "dataset")
    return FitStep(
        file.file(dataset, "starter") if dataset else None,
        text(table, "device") or DEFAULT_DEVICE,
        settings_in(FitSettings, table),
    )
