"""The paper's solvers with the best training data that we found, over several seeds, as a Markdown table.

    KEE_DATA=DATA python benchmarks/nkam.py WORKSPACE MODEL... [--seeds 5]

The seeds take the models in turn, and the models must share a corpus: pairs are made once.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import torch
from measuring import accuracy_cell, print_header, print_row

from kee import Workspace
from kee.evaluation.overlap import OverlapFilter, word_runs
from kee.problems import PronounProblem
from kee.progress import SILENT
from kee.solvers.combined import Combined
from kee.solvers.nkam import Nkam
from kee.solvers.nkam_fitting import Examples, fit_network
from kee.solvers.settings import FitSettings
from kee.text import tokenise

TRAINING = ["litbank", "gap", "dpr-train", "winogrande"]
SETTINGS = FitSettings(corpus_pairs="pronouns", pairs=64_000, dropout=0.3, weight_decay=0.1)
TUNING, TESTS = ["pdp-samples.jsonl", "gap-validation", "winogrande-dev"], ["pdp60", "wsc273", "dpr-test"]


def answerable(workspace, name, seen):
    """Tuning problems that the training text holds are left out, and so are GAP's with no right name."""
    dataset = workspace._data_source(name, SETTINGS.encoding).problems(PronounProblem)
    return [
        (problem, answer)
        for problem, answer in zip(dataset.problems, dataset.answers, strict=True)
        if answer is not None and (name != TUNING[0] or seen.isdisjoint(word_runs(tokenise(problem.text))))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    workspace, guard = Workspace(options.workspace), OverlapFilter()
    models = [workspace.vectors(name) for name in options.models]
    sources = workspace._data_sources(TRAINING, SETTINGS.encoding)
    passages = list(workspace._nkam_passages(sources, models[0], SETTINGS, guard))
    made = sum(len(pairs) for _, pairs in passages)
    print(f"{made:,} pairs in {time.process_time():.0f} CPU s. {guard.note()}")
    seen = {run for words, _ in sources[0].for_fitting() for run in word_runs(list(map(str.lower, words)))}
    sets = {name: answerable(workspace, name, seen) for name in TUNING + TESTS}
    scores = defaultdict(list)
    for seed in range(1, options.seeds + 1):
        began, vectors = time.process_time(), models[(seed - 1) % len(models)]
        network = fit_network(
            Examples(vectors, passages, torch.device("cpu")), replace(SETTINGS, seed=seed), SILENT
        )
        print(f"Seed {seed}: kept pass {network.epochs}, {time.process_time() - began:.0f} CPU s", flush=True)
        nkam = Nkam(vectors, network.weights)
        for name, items in sets.items():
            for solver in (nkam, Combined(nkam)):
                predictions = solver.solve([problem for problem, _ in items])
                right = [p.choice == answer for p, (_, answer) in zip(predictions, items, strict=True)]
                scores[name, type(solver)].append(fmean(right))
    print_header("Set", "Problems", "`nkam`", "`combined`", "Chance")
    for name, items in sets.items():
        chance = fmean(1 / len(problem.candidates) for problem, _ in items)
        cells = (accuracy_cell(scores[name, kind], len(items)) for kind in (Nkam, Combined))
        print_row(name, len(items), *cells, f"{100 * chance:.1f}")


if __name__ == "__main__":
    main()
