"""`kee pipeline`."""

import shlex
import sys
from pathlib import Path
from shutil import which

import click

from kee.cli.app import command
from kee.cli.tables import table
from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_MODEL
from kee.workspace import Workspace
from kee.workspace.pipeline import ModelSummary, PipelineResult, Score
from kee.workspace.recipe import BUNDLED_RECIPES

_TOUR = (
    "similar good",
    "similar good --model text-only",
    "paths hungry eat",
    "audit",
    "evaluate --dataset starter",
    "explain 1a --dataset starter",
    "resolve --solver salience 'Mary saw John. He waved.'",
    "export --out vectors.txt",
)
_LARGER_RUN = "pipeline full  # downloads about 600 MB"
encoding_option = click.option(
    "--encoding",
    default=DEFAULT_ENCODING,
    show_default=True,
    help="Of the recipe itself. The files that it names have `encoding` keys.",
)


def _show(result: PipelineResult) -> str:
    notes = dict.fromkeys([result.note.strip(), *(note for score in result.scores for note in score.notes)])
    report = f"Each item, with its paths in the graph: {result.report}" if result.report else ""
    parts = (_models(result.models), _scores(result), *notes, report, _next_commands(result))
    return "\n" + "\n\n".join(filter(None, parts))


def _models(models: list[ModelSummary]) -> str:
    rows = [(m.model, ", ".join(m.kbs) or "none", m.tokens, m.vocabulary, m.constraints) for m in models]
    return table(("model", "knowledge", "words", "vocabulary", "constraints"), rows) if rows else ""


def _scores(result: PipelineResult) -> str:
    if not result.scores:
        return ""
    tests: dict[tuple[str, str | None], list[Score]] = {}
    for score in result.scores:
        tests.setdefault((score.dataset, score.solver), []).append(score)
    rows = [
        (Path(dataset.split(":")[-1]).name, solver or "Spearman", *map(_cell, scores), _remark(scores))
        for (dataset, solver), scores in tests.items()
    ]
    titles = [f"{m.model} (with knowledge)" if m.constraints else m.model for m in result.models]
    return table(("data set", "measure", *titles, ""), rows) + "\nIn brackets: the 95% interval."


def _cell(score: Score) -> str:
    value, bound = (".1%", ".0%") if score.solver else (".3f", ".2f")
    interval = " to ".join(format(end, bound) for end in score.interval or ())
    return format(score.score, value) + (f" ({interval})" if interval else "")


def _remark(scores: list[Score]) -> str:
    if scores[0].solver:
        return f"{scores[0].total:,} problems, chance {scores[0].baselines['chance']:.0%}"
    covered = " or ".join(f"{count:,}" for count in sorted({score.scored for score in scores}))
    leaked = max(score.in_constraints for score in scores)
    return f"{covered} of {scores[0].total:,} pairs" + (f", {leaked:,} not held out" if leaked else "")


def _next_commands(result: PipelineResult) -> str:
    if result.recipe in BUNDLED_RECIPES:
        commands = [*_TOUR, *([_LARGER_RUN] if result.recipe == BUNDLED_RECIPES[0] else [])]
    else:
        commands = ["stats"] if any(stage.stage == "ingest" for stage in result.stages) else []
        if result.models:
            last = result.models[-1]
            option = "" if last.model == DEFAULT_MODEL else f" --model {shlex.quote(last.model)}"
            commands += [f"audit{option}"] if last.constraints else []
            commands.append(f"export --out vectors.txt{option}")
    return "\n".join(["Try next:", *(f"  {shlex.join(_program())} {words}" for words in commands)])


def _program() -> list[str]:
    """How to call kee again on the same workspace: after `make run`, it is not on the PATH."""
    shared = click.get_current_context().meta
    program = ["kee"] if which("kee") else [str(Path(sys.executable).with_name("kee"))]
    if Path(program[0]).is_relative_to(Path.cwd()):
        program = [str(Path(program[0]).relative_to(Path.cwd()))]
    for option in ("workspace", "graph"):
        program += [f"--{option}", str(shared[f"kee.{option}"])] if f"kee.{option}" in shared else []
    return program


@command(_show)
@click.argument("recipe", default=BUNDLED_RECIPES[0], metavar="[starter|full|FILE.toml]")
@click.option("--resume", is_flag=True, help="Take up training where it was stopped.")
@encoding_option
def pipeline(workspace: Workspace, recipe: str, resume: bool, encoding: str) -> PipelineResult:
    """Ingest, train, fit and evaluate, by a recipe.

    Stages that are up to date are skipped. starter, the default, is a small run that needs no download.
    full fetches ConceptNet, WordNet, text8 and the test sets, about 600 MB.
    """
    return workspace.pipeline(recipe, resume=resume, encoding=encoding)
