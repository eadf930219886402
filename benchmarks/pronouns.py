"""Accuracy of ussm, nkam and combined on a trained model, over several fitting seeds, as a Markdown table.

    KEE_DATA=DATA python benchmarks/pronouns.py [--workspace DIR] [--model NAME] [--seeds 5] [--sets A B]

The solvers are fitted on a copy of the model, so the workspace is left as it was.
"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from statistics import fmean, stdev

from kee import Workspace
from kee.evaluation.statistics import wilson_interval
from kee.settings import DEFAULT_MODEL

FITTING_DATA = {"LitBank": "litbank", "self-made pairs": None}


def cell(runs):
    """The mean, the deviation over seeds, and the interval that the set's size leaves around the mean."""
    scores = [100 * run.accuracy for run in runs]
    low, high = wilson_interval(fmean(run.correct for run in runs), runs[0].total)
    spread = f" ± {stdev(scores):.1f}" if len(runs) > 1 else ""
    return f"{fmean(scores):.1f}{spread} ({100 * low:.0f} to {100 * high:.0f})"


def measure(workspace, model, seeds, sets):
    runs, fits = defaultdict(list), defaultdict(list)

    def score(solver, data):
        runs[solver, data].append([workspace.evaluate(solver, name, model=model) for name in sets])

    score("ussm", "")
    for data, dataset in FITTING_DATA.items():
        for seed in range(1, seeds + 1):
            fits[data].append(workspace.fit("nkam", dataset, model=model, seed=seed))
            score("nkam", data)
            score("combined", data)
    return runs, fits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--sets", nargs="+", default=["pdp60", "wsc273"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = f"models/{options.model}"
        shutil.copytree(Workspace(options.workspace).path / folder, f"{scratch}/{folder}")
        runs, fits = measure(Workspace(scratch), options.model, options.seeds, options.sets)

    rows = [["Solver", "Fitted on", *options.sets], ["---"] * (2 + len(options.sets))]
    first = runs["ussm", ""][0]
    for name in first[0].baselines:
        rows.append([name.replace("_", " "), "", *(f"{100 * run.baselines[name]:.1f}" for run in first)])
    for (solver, data), by_seed in runs.items():
        rows.append([f"`{solver}`", data, *map(cell, zip(*by_seed, strict=True))])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows), end="\n\n")
    print("Unanswered:", ", ".join(f"{run.unanswered} of {run.dataset}" for run in first))
    for data, results in fits.items():
        print(f"{data}: {results[0].pairs:,} pairs, {fmean(fit.seconds for fit in results):.1f} s a fit")


if __name__ == "__main__":
    main()
