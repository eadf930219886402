"""A recipe's pronoun scores over several seeds, as a Markdown table.

    KEE_DATA=DATA python benchmarks/pronouns.py [--recipe FILE] [--workspace DIR] [--seeds 3]

Each seed trains the vectors anew and fits the solvers anew, in the workspace.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev

from kee import Workspace
from kee.cli.progress import TerminalProgress
from kee.evaluation.statistics import wilson_interval
from kee.workspace.recipe import read_recipe


def with_seed(plan, seed):
    def seeded(step):
        return replace(step, settings=replace(step.settings, seed=seed))

    models = {model: seeded(step) for model, step in plan.models.items()}
    return replace(plan, models=models, fit=plan.fit and seeded(plan.fit))


def cell(runs):
    """The mean, the deviation over seeds, and the interval that the set's size leaves around the mean."""
    scores, total = [run.score for run in runs], runs[0].total
    low, high = wilson_interval(fmean(scores) * total, total)
    spread = f" ± {100 * stdev(scores):.1f}" if len(runs) > 1 else ""
    return f"{100 * fmean(scores):.1f}{spread} ({100 * low:.0f} to {100 * high:.0f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default=Path(__file__).with_name("books.toml"))
    parser.add_argument("--workspace", default="kee-workspace/pronouns")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    plan, workspace = read_recipe(options.recipe), Workspace(options.workspace, progress=TerminalProgress())
    tests = defaultdict(lambda: defaultdict(list))
    for seed in range(1, options.seeds + 1):
        for score in workspace.pipeline(with_seed(plan, seed)).scores:
            if score.solver:
                tests[score.dataset, score.solver][score.model].append(score)

    rows = [["Set", "Solver", *plan.models, "Chance", "Always first"], ["---"] * (4 + len(plan.models))]
    for (dataset, solver), runs in tests.items():
        baselines = next(iter(runs.values()))[0].baselines.values()
        rows.append(
            [dataset, f"`{solver}`", *map(cell, runs.values()), *(f"{100 * b:.1f}" for b in baselines)]
        )
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
