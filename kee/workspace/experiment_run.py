"""Running the cells of a grid, and gathering their results."""

import platform
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from kee.errors import KeeError
from kee.evaluation.grid import VECTORS, Condition, Runs
from kee.evaluation.report.grid_files import CellSummary, Experiment, write_files
from kee.processes import spread
from kee.progress import SILENT, Progress
from kee.storage import locked
from kee.workspace.experiment_cells import Cell, Laboratory, Test
from kee.workspace.experiment_plan import Plan, Planner
from kee.workspace.experiment_recipe import Grid

_PACKAGES = ("kee", "numpy", "scipy", "numba", "torch", "pyarrow", "ladybug")
Failures = dict[str, list[str]]
"""For each cell that ran, by its key: the causes of what failed in it."""


def run_grid(grid: Grid, folder: Path, jobs: int, keep_models: bool, progress: Progress) -> Experiment:
    with progress.task("Checking the inputs"):
        plan = Planner(grid, Laboratory(folder, progress)).plan()
    laboratory = Laboratory(folder, SILENT)
    with locked(folder / "results.json", progress):
        failures = _run_cells(laboratory, plan, jobs, keep_models, progress)
        runs = _runs(plan, laboratory)
        result = Experiment(
            grid.name,
            grid.note,
            folder,
            runs.scores(grid.references(), grid.published),
            _summaries(plan, laboratory, failures),
            _settings(grid),
            plan.inputs,
            _versions(),
        )
        write_files(result, runs)
        if not result.failed:
            laboratory.tidy(plan.cells.values())
    for cell in result.failed[:1]:
        raise KeeError(
            f"{len(result.failed):,} of {len(result.cells):,} cells failed; the others are in {folder}, "
            f"and the same command tries these again. The first, {cell.corpus} with {cell.knowledge}: "
            f"{cell.errors[0]}"
        )
    return result


def _run_cells(
    laboratory: Laboratory, plan: Plan, jobs: int, keep_models: bool, progress: Progress
) -> Failures:
    cells = {cell.key: cell for cell in plan.cells.values()}
    waiting = [cell for cell in cells.values() if laboratory.waiting(cell, plan.tests)]
    if len(waiting) < len(cells):
        progress.note(f"{len(cells) - len(waiting):,} of {len(cells):,} cells are done already.")
    calls = ((laboratory, cell, plan.tests, keep_models) for cell in waiting)
    died = "A cell's process died, perhaps for want of memory. Run again with fewer --jobs."
    failures: Failures = {}
    with progress.task("Cells", len(waiting)) as advance:
        for key, causes in spread(_run_cell, calls, max(1, min(jobs, len(waiting))), on_death=died):
            failures[key] = causes
            outcome = f"failed. {causes[0]}" if causes else f"{laboratory.record(cells[key]).seconds:.0f} s"
            progress.note(f"{len(failures)}/{len(waiting)} {cells[key].model}: {outcome}")
            advance(1)
    return failures


def _run_cell(laboratory: Laboratory, cell: Cell, tests: list[Test], keep: bool) -> tuple[str, list[str]]:
    return cell.key, laboratory.run(cell, tests, keep)


def _runs(plan: Plan, laboratory: Laboratory) -> Runs:
    records = {place: laboratory.record(cell).tests for place, cell in plan.cells.items()}
    found: dict[Condition, dict[int, dict[str, object]]] = {}
    for test in plan.tests:
        for (corpus, preset, knowledge, seed), tests in records.items():
            runs = found.setdefault(
                Condition(test.name, corpus, preset, test.solver or VECTORS, knowledge), {}
            )
            runs |= {seed: tests[test.key]} if test.key in tests else {}
    return Runs(plan.datasets, {condition: runs for condition, runs in found.items() if runs})


def _summaries(plan: Plan, laboratory: Laboratory, failures: Failures) -> list[CellSummary]:
    return [
        CellSummary(
            *place,
            model=cell.model,
            file=laboratory.record_file(cell).relative_to(laboratory.path.parent).as_posix(),
            reused=cell.key not in failures,
            errors=failures.get(cell.key, []),
            tokens=record.training.get("tokens"),
            vocabulary=record.training.get("vocabulary"),
            constraints=record.training.get("constraints"),
            seconds=record.seconds,
            cpu_seconds=record.cpu_seconds,
        )
        for place, cell in plan.cells.items()
        for record in [laboratory.record(cell)]
    ]


def _settings(grid: Grid) -> dict[str, object]:
    return {
        "seeds": grid.seeds,
        "presets": grid.presets,
        "knowledge": {
            name: {"kb": one.knowledge.kb, "shuffled": one.shuffled, "weights": one.knowledge.weights}
            for name, one in grid.knowledge.items()
        },
        "train": {
            key: value for key, value in asdict(grid.settings).items() if key not in ("seed", "preset")
        },
        "fit": {solver: fit.options for solver, fit in grid.fits.items()},
    }


def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}
