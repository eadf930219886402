"""Accuracy of ussm, nkam and combined on each model of a recipe, over several seeds, as a Markdown table.

    KEE_DATA=DATA python benchmarks/pronouns.py [--recipe FILE] [--models A B] [--seeds 3] [--litbank-only]

Each seed trains the vectors anew and fits the solvers anew, in a temporary workspace.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, stdev

from kee import Workspace
from kee.evaluation.statistics import wilson_interval
from kee.workspace.recipe import read_recipe

SETS = ("pdp60", "wsc273")


def cell(runs):
    """The mean, the deviation over seeds, and the interval that the set's size leaves around the mean."""
    scores = [100 * run.accuracy for run in runs]
    low, high = wilson_interval(fmean(run.correct for run in runs), runs[0].total)
    spread = f" ± {stdev(scores):.1f}" if len(runs) > 1 else ""
    return f"{fmean(scores):.1f}{spread} ({100 * low:.0f} to {100 * high:.0f})"


def measure(workspace, step, seeds, fitting_data):
    runs, fits = defaultdict(list), {}

    def score(solver, data):
        runs[solver, data].append([workspace.evaluate(solver, name) for name in SETS])

    for seed in range(1, seeds + 1):
        workspace.train(step.corpus, **asdict(step.knowledge), **asdict(step.settings) | {"seed": seed})
        score("ussm", "")
        for data, dataset in fitting_data.items():
            fits[data] = workspace.fit("nkam", dataset, seed=seed)
            score("nkam", data)
            score("combined", data)
    return runs, fits


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default=Path(__file__).with_name("books.toml"))
    parser.add_argument("--models", nargs="+", help="all of the recipe's, by default")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--litbank-only", action="store_true", help="do not also fit on self-made pairs")
    options = parser.parse_args()
    fitting_data = {"LitBank": "litbank"} | ({} if options.litbank_only else {"self-made pairs": None})
    plan = read_recipe(options.recipe)
    print_row("Vectors", "Solver", "Fitted on", *SETS)
    print_row(*["---"] * (3 + len(SETS)))
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(scratch, "embedded")
        for kb, step in plan.ingest.items():
            workspace.ingest(kb, step.source, step.settings)
        for model in options.models or plan.models:
            runs, fits = measure(workspace, plan.models[model], options.seeds, fitting_data)
            for (solver, data), by_seed in runs.items():
                print_row(model, f"`{solver}`", data, *map(cell, zip(*by_seed, strict=True)))
    first = runs["ussm", ""][0]
    for name in first[0].baselines:
        print_row("", name.replace("_", " "), "", *(f"{100 * run.baselines[name]:.1f}" for run in first))
    print("\nUnanswered by ussm:", ", ".join(f"{run.unanswered} of {run.dataset}" for run in first))
    print("Pairs:", ", ".join(f"{fit.pairs:,} from {data}" for data, fit in fits.items()))


if __name__ == "__main__":
    main()
