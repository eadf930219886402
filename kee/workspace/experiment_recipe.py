"""An experiment's TOML recipe: the axes of its grid, checked whole before any work starts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike as OsPath
from typing import Any

from kee.errors import KeeError, prefixed
from kee.files import DEFAULT_ENCODING, PathLike
from kee.graph.settings import PUBLIC_BASES
from kee.ingest.settings import IngestSettings
from kee.limits import MAX_CELLS, MAX_SEEDS
from kee.settings import TrainSettings, check_keys
from kee.solvers.settings import DEFAULT_DEVICE, NKAM_SOLVERS
from kee.storage import checked_name
from kee.workspace.constraints import Knowledge
from kee.workspace.fitting import FIT_SETTINGS
from kee.workspace.recipe_sections import (
    KNOWLEDGE_KEYS,
    EvaluateStep,
    IngestStep,
    RecipeFile,
    Table,
    child,
    keys_of,
    options_in,
    section,
    settings_in,
    spelled,
    text,
    texts,
)

BUNDLED_EXPERIMENTS = ("paper",)
DEFAULT_SEEDS = 3
_AXES = ("seeds", "presets", "corpora", "knowledge")
_SECTIONS = ("note", *_AXES, "ingest", "train", "fit", "evaluate", "published")

Corpora = Mapping[str, PathLike | Sequence[PathLike]]
Published = dict[tuple[str, str, str, str], float]
"""By data set, corpus, solver and knowledge setting."""


@dataclass(frozen=True)
class KnowledgeSetting:
    knowledge: Knowledge
    """Its `kb` is a sorted list of names."""
    shuffled: bool


@dataclass(frozen=True)
class Fit:
    datasets: list[PathLike]
    device: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Grid:
    name: str
    note: str
    corpora: dict[str, list[PathLike]]
    knowledge: dict[str, KnowledgeSetting]
    presets: list[str]
    seeds: list[int]
    ingest: dict[str, IngestStep]
    settings: TrainSettings
    fits: dict[str, Fit]
    evaluate: EvaluateStep
    published: Published

    def references(self) -> dict[str, list[str]]:
        """Each knowledge setting is contrasted with the first, and with a shuffle of its own bases."""
        first = next(iter(self.knowledge))
        controls = {name: setting.knowledge for name, setting in self.knowledge.items() if setting.shuffled}
        return {
            name: [
                other
                for other in dict.fromkeys([first, *controls])
                if other != name and (other == first or controls[other] == setting.knowledge)
            ]
            for name, setting in self.knowledge.items()
        }


def fitted_part(solver: str) -> str:
    """The name under which a solver's weights are fitted."""
    return NKAM_SOLVERS[0] if solver in NKAM_SOLVERS else solver


def read_grid(
    recipe: PathLike,
    corpora: Corpora,
    sources: Mapping[str, PathLike],
    seeds: int | None,
    encoding: str = DEFAULT_ENCODING,
) -> Grid:
    """`corpora`, `seeds` and each of `sources` replace the recipe's."""
    file = RecipeFile.read(recipe, BUNDLED_EXPERIMENTS, encoding)
    with prefixed(str(recipe)):
        sections = spelled(file.document, _SECTIONS)
        ingest = dict.fromkeys(PUBLIC_BASES, IngestStep(None, IngestSettings()))
        ingest |= {kb.lower(): step for kb, step in file.ingest_steps(sections).items()}
        train_keys = [key for key in keys_of(TrainSettings, *KNOWLEDGE_KEYS) if key not in ("seed", "preset")]
        with section(sections, "train", train_keys) as shared:
            # The default, a thread for each core, would make the numbers depend on the machine.
            settings = settings_in(TrainSettings, {"threads": 1, **shared})
            file.knowledge(shared)
        presets = [preset.lower() for preset in texts(sections, "presets")] or [settings.preset]
        for preset in presets:
            replace(settings, preset=preset)
        knowledge = _knowledge_settings(file, sections, shared, list(ingest))
        evaluate = file.evaluate_step({"evaluate": {}, **sections})
        grid = Grid(
            file.name,
            (text(sections, "note") or "").strip(),
            _given_corpora(corpora) or _corpora(file, sections),
            knowledge,
            list(dict.fromkeys(presets)),
            _seeds(sections.get("seeds", DEFAULT_SEEDS) if seeds is None else seeds),
            {kb: ingest[kb] for setting in knowledge.values() for kb in setting.knowledge.kb},
            settings,
            _fits(file, sections),
            evaluate,
            _published(sections, evaluate, list(knowledge)),
        )
    cells = len(grid.corpora) * len(grid.knowledge) * len(grid.presets) * len(grid.seeds)
    if cells > MAX_CELLS:
        raise KeeError(f"{recipe} makes {cells:,} cells. Give at most {MAX_CELLS:,}, or split it.")
    check_keys(map(str.lower, sources), list(grid.ingest), "knowledge base")
    given = {kb.lower(): replace(grid.ingest[kb.lower()], source=path) for kb, path in sources.items()}
    return replace(grid, ingest=grid.ingest | given)


def _seeds(given: object) -> list[int]:
    """A number n stands for 1 to n."""
    seeds = list(range(1, min(given, MAX_SEEDS + 1) + 1)) if type(given) is int else given
    if not isinstance(seeds, list) or not 0 < len(seeds) <= MAX_SEEDS:
        raise KeeError(f"seeds is {given!r}. Give a number from 1 to {MAX_SEEDS:,}, or a list like [1, 2].")
    return list(dict.fromkeys(TrainSettings(seed=seed).seed for seed in seeds))


def _given_corpora(corpora: Corpora) -> dict[str, list[PathLike]]:
    return {
        checked_name(name, "corpus"): [paths] if isinstance(paths, str | OsPath) else list(paths)
        for name, paths in corpora.items()
    }


def _corpora(file: RecipeFile, sections: Table) -> dict[str, list[PathLike]]:
    table = child(sections, "corpora")
    if not table:
        raise KeeError('It names no corpus. Add [corpora], with lines like books = ["books.txt"].')
    try:
        return _given_corpora({name: list(map(file.file, texts(table, name))) for name in table})
    except KeeError as error:
        raise KeeError(f"[corpora]: {error} Or name your own text with --corpus NAME=PATH.") from None


def _knowledge_settings(
    file: RecipeFile, sections: Table, shared: Table, bases: list[str]
) -> dict[str, KnowledgeSetting]:
    """`NAME = ["wordnet"]` is short for `NAME = { kb = ["wordnet"] }`."""
    named = [kb.lower() for kb in child(sections, "ingest")]
    given = child(sections, "knowledge") or {"text-only": "none", **({"all": "all"} if named else {})}
    tables = {name: value if isinstance(value, dict) else {"kb": value} for name, value in given.items()}
    settings = {}
    for name in tables:
        checked_name(name, "knowledge setting")
        with section(tables, name, ("kb", "shuffled", *KNOWLEDGE_KEYS), "knowledge.") as own:
            knowledge = file.knowledge({**shared, **own})
            kbs = {kb.strip().lower() for kb in ",".join(knowledge.kb).split(",")} - {"none", ""}
            check_keys(kbs - {"all"}, bases, "knowledge base")
            kbs = (kbs - {"all"}) | set(named or PUBLIC_BASES) if "all" in kbs else kbs
            if not isinstance(shuffled := own.get("shuffled", False), bool):
                raise KeeError(f"shuffled is {shuffled!r}. Give true or false.")
            if shuffled and not kbs:
                raise KeeError("It has no knowledge base to shuffle. Name one in kb.")
            knowledge = replace(knowledge, kb=sorted(kbs)) if kbs else Knowledge([])
            settings[name] = KnowledgeSetting(knowledge, shuffled)
    return settings


def _fits(file: RecipeFile, sections: Table) -> dict[str, Fit]:
    """The keys of [fit] itself are nkam's, as in a pipeline."""
    given = child(sections, "fit")
    tables = {name.lower(): value for name, value in given.items() if isinstance(value, dict)}
    with prefixed("[fit]"):
        check_keys(tables, list(FIT_SETTINGS), "solver to fit")
    if own := {key: value for key, value in given.items() if key.lower() not in tables}:
        tables[NKAM_SOLVERS[0]] = own | tables.get(NKAM_SOLVERS[0], {})
    fits = {}
    for solver in tables:
        kind = FIT_SETTINGS[solver]
        keys = [key for key in keys_of(kind, "dataset", "device") if key != "seed"]
        with section(tables, solver, keys, "fit.") as table:
            settings_in(kind, table)
            if table.get("dev"):
                table["dev"] = str(file.file(table["dev"]))
            datasets = [file.file(name, "starter") for name in texts(table, "dataset")]
            fits[solver] = Fit(datasets, text(table, "device") or DEFAULT_DEVICE, options_in(kind, table))
    return fits


def _published(sections: Table, evaluate: EvaluateStep, knowledge: list[str]) -> Published:
    """[published.DATASET.CORPUS] holds a table of figures for each solver."""
    levels = {
        "data set": list(evaluate.datasets),
        "corpus": list(child(sections, "corpora")),
        "solver": [*evaluate.solvers, "vectors"],
        "knowledge setting": knowledge,
    }
    with prefixed("[published]"):
        return dict(_figures(child(sections, "published"), list(levels.items())))


def _figures(table: Table, levels: list[tuple[str, list[str]]]) -> Iterator[tuple[Any, float]]:
    """Each with its names, spelled as the rest of the recipe spells them."""
    (kind, known), *below = levels
    spellings = {name.lower(): name for name in known}
    for key, value in table.items():
        name = key if key in known else spellings.get(key.lower(), key)
        check_keys([name], known, kind)
        if below:
            yield from (((name, *names), figure) for names, figure in _figures(child(table, key), below))
        elif type(value) in (int, float) and -1 <= value <= 1:
            yield (name,), value
        else:
            raise KeeError(f"{key} is {value!r}. Give a score like 0.667, not a percentage.")
