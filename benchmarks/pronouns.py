"""A recipe's pronoun scores over several seeds, as a Markdown table.

    KEE_DATA=DATA python benchmarks/pronouns.py [--recipe FILE] [--workspace DIR] [--seeds 3]

Each seed trains the vectors anew and fits the solvers anew, in the workspace.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from measuring import accuracy_cell, print_header, print_row

from kee import Workspace
from kee.cli.progress import TerminalProgress
from kee.workspace.recipe import read_recipe


def with_seed(plan, seed):
    def seeded(step):
        return replace(step, settings=replace(step.settings, seed=seed))

    models = {model: seeded(step) for model, step in plan.models.items()}
    return replace(plan, models=models, fit=plan.fit and seeded(plan.fit))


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

    print_header("Set", "Solver", *plan.models, "Chance", "Always first")
    for (dataset, solver), by_model in tests.items():
        cells = [accuracy_cell([run.score for run in runs], runs[0].total) for runs in by_model.values()]
        baselines = next(iter(by_model.values()))[0].baselines.values()
        print_row(dataset, f"`{solver}`", *cells, *(f"{100 * baseline:.1f}" for baseline in baselines))


if __name__ == "__main__":
    main()
