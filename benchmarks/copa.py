"""Score the causal solver on COPA: each signal alone, all together, and with weights fitted by folds.

Usage: python benchmarks/copa.py [MODEL [DATASET]], in the workspace that KEE_WORKSPACE names.
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.stats import binomtest

from kee import Workspace
from kee.evaluation.statistics import wilson_interval

FOLDS = 10
REPEATS = 20


def report(name: str, margins: np.ndarray) -> None:
    """A margin is the right choice's score less the wrong one's. A tie counts as wrong."""
    right, ties = int((margins > 1e-6).sum()), int((abs(margins) <= 1e-6).sum())
    low, high = wilson_interval(right, len(margins))
    print(f"{name:24} {right / len(margins):.1%} ({low:.1%} to {high:.1%}), {ties} ties")


def fitted(margins: np.ndarray) -> np.ndarray:
    """Logistic regression with a unit Gaussian prior on the weight of each scaled signal."""
    spread = np.maximum(margins.std(axis=0), 1e-9)
    scaled = margins / spread
    best = minimize(lambda w: np.logaddexp(0, -scaled @ w).sum() + w @ w / 2, np.zeros(len(spread)))
    return best.x / spread


def cross_validated(margins: np.ndarray, seed: int) -> float:
    folds = np.random.default_rng(seed).permutation(len(margins)) % FOLDS
    right = sum((margins[folds == k] @ fitted(margins[folds != k]) > 0).sum() for k in range(FOLDS))
    return right / len(margins)


def main(model: str = "default", name: str = "copa-dev") -> None:
    workspace = Workspace()
    dataset = workspace._data_source(name, "utf-8").for_evaluation()
    signs = 2 * np.array(dataset.answers) - 1
    alone = {}
    with workspace._causal_solver("causal", model) as solver:
        for key, signal in solver.signals.items():
            predictions = replace(solver, signals={key: signal}).solve(dataset.problems)
            alone[key] = signs * (np.log([prediction.scores for prediction in predictions]) @ [-1, 1])
            report(key, alone[key])
    margins = np.column_stack(list(alone.values()))
    report("all", margins.sum(axis=1))
    accuracies = [cross_validated(margins, seed) for seed in range(REPEATS)]
    print(
        f"Weights fitted by folds: {np.mean(accuracies):.1%} ({min(accuracies):.1%} to {max(accuracies):.1%})"
    )
    if "co-occurrence" in alone:
        ours, baseline = margins.sum(axis=1) > 1e-6, alone["co-occurrence"] > 1e-6
        gained, lost = int((ours & ~baseline).sum()), int((baseline & ~ours).sum())
        print(f"Against co-occurrence: +{gained} -{lost}, p = {binomtest(gained, gained + lost).pvalue:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
