"""Fits hybrid's shipped weights on tuning sets, and shows what each source adds.

KEE_DATA=DATA python benchmarks/hybrid.py fit|test WORKSPACE SCRATCH
"""

import argparse
from functools import cache

import numpy as np
from hybrid_data import StoredReadings, agreement_problems, dataset, given, tuning_sets
from scipy.optimize import minimize
from scipy.special import logsumexp

from kee import Workspace
from kee.evaluation.statistics import wilson_interval
from kee.records import write_record
from kee.solvers.hybrid.cues import agreement_cues
from kee.solvers.hybrid.lm_cues import Opinion
from kee.solvers.hybrid.solver import WEIGHTS_FILE, Hybrid, none_cues, shipped_weights, weigh

PENALTY = 0.5
SOURCES = {
    "language model": ("lm",),
    "salience": ("salience",),
    "agreement": ("number", "gender", "given", "kind", "they"),
    "`ussm`": ("ussm",),
    "`nkam`": ("nkam",),
    "causes and effects": ("cause",),
    "paths": ("path",),
}
ORIGIN = (
    "Fitted by benchmarks/hybrid.py on DPR (Rahman and Ng), WinoGrande (CC BY), GAP (Apache 2.0), LitBank "
    "(CC BY 4.0), the sample PDPs (Morgenstern) and model-written passages. It holds none of their text."
)


@cache
def agreement_weights():
    """Fitted apart: the language model never sees the pronoun, so a clash is news to it however sure."""
    items = agreement_problems()
    cues = agreement_cues([item.problem for item in items])
    return likeliest([(item, Opinion(own, [], ())) for item, own in zip(items, cues, strict=True)], (), {})


def fitted(examples, without=()):
    return likeliest(examples, without, {} if examples[0][0].problem.priors else agreement_weights())


def likeliest(examples, without, fixed):
    """Weights of the highest likelihood. None is negative: a cue may count for nothing, but not backwards."""
    cues = [[*opinion.cues, *none_cues(item.problem)] for item, opinion in examples]
    names = sorted({cue.feature for own in cues for cue in own} | set(fixed))
    names = [name for name in names if not name.startswith(without)]
    shape = len(examples), 1 + max(len(item.problem.candidates) for item, _ in examples)
    values, offered, right = np.zeros((*shape, len(names))), np.zeros(shape), np.zeros(shape)
    for row, ((problem, answers), _) in enumerate(examples):
        offered[row, : len(problem.candidates) + bool(problem.priors)] = 1
        right[row, list(answers) or [len(problem.candidates)]] = 1
        for cue in (cue for cue in cues[row] if cue.feature in names):
            values[row, cue.choice, names.index(cue.feature)] += cue.value

    def loss(weights):
        logits = values @ weights
        totals = [logsumexp(logits, b=part, axis=1, keepdims=True) for part in (offered, right)]
        excess = offered * np.exp(logits - totals[0]) - right * np.exp(logits - totals[1])
        gradient = np.einsum("pc,pcf->f", excess, values) + 2 * PENALTY * weights
        return (totals[0] - totals[1]).sum() + PENALTY * weights @ weights, gradient

    limits = {"none, bias": (None, None)} | {name: (weight, weight) for name, weight in fixed.items()}
    bounds = [limits.get(name, (0, None)) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(names, best.round(3).tolist(), strict=True))


def outcomes(examples, weights):
    """(problems, 2): whether each is answered rightly, and with what confidence."""
    predictions = ((weigh(item.problem, opinion, weights), item.right) for item, opinion in examples)
    return np.array([(p.choice in right, p.confidence) for p, right in predictions])


def cross_validated(sets, without=()):
    """Five folds; twins stand side by side, and stay in one fold."""
    scored = {name: [] for name in sets}
    for fold in range(5):
        rest = [x for examples in sets.values() for i, x in enumerate(examples) if i // 2 % 5 != fold]
        weights = fitted(rest, without)
        for name, examples in sets.items():
            scored[name].append(outcomes([x for i, x in enumerate(examples) if i // 2 % 5 == fold], weights))
    return {name: np.concatenate(parts) for name, parts in scored.items()}


def show(label, results, intervals=False):
    cells = []
    for result in results.values():
        low, high = wilson_interval(int(result[:, 0].sum()), len(result))
        cells.append(
            f"{100 * result[:, 0].mean():.1f}" + f" ({100 * low:.0f} to {100 * high:.0f})" * intervals
        )
    every = np.concatenate(list(results.values()))
    sure = every[every[:, 1] >= 0.9, 0]
    print(f"| {label} | {' | '.join(cells)} | {every[:, 0].mean():.1%} | {sure.sum():.0f} of {len(sure)} |")


def header(sets):
    print("\n| |", " | ".join(f"{name} ({len(x)})" for name, x in sets.items()), "| All | Right at 0.9 |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("fit", "test"))
    parser.add_argument("workspace")
    parser.add_argument("scratch")
    arguments = parser.parse_args()
    workspace = Workspace(arguments.workspace)
    with workspace._cue_sources("default") as sources:
        readings = StoredReadings(workspace, arguments.scratch)
        hybrid = Hybrid(lambda: readings, sources, {})

        def heard(items):
            return list(zip(items, hybrid.opinions([item.problem for item in items]), strict=True))

        tuning = {
            kind: {name: heard(items) for name, items in sets.items()}
            for kind, sets in tuning_sets(arguments.scratch).items()
        }
        pooled = {kind: [x for examples in sets.values() for x in examples] for kind, sets in tuning.items()}
        others = tuple(start for name in list(SOURCES)[1:] for start in SOURCES[name])
        if arguments.step == "fit":
            write_record(
                WEIGHTS_FILE, {"origin": ORIGIN, "weights": {k: fitted(x) for k, x in pooled.items()}}
            )
            for kind, sets in tuning.items():
                print(kind, shipped_weights()[kind])
                header(sets)
                show("`hybrid`", cross_validated(sets))
                show("language model alone", cross_validated(sets, others))
                for source, features in SOURCES.items():
                    show(f"without {source}", cross_validated(sets, features))
            return
        tests = {name: heard(given(dataset(name))) for name in ("pdp60", "wsc273", "dpr-test")}
        variants = {"`hybrid`": shipped_weights()["given"], "`lm`": fitted(pooled["given"], others)}
        variants |= {f"without {name}": fitted(pooled["given"], starts) for name, starts in SOURCES.items()}
        header(tests)
        for label, weights in variants.items():
            show(label, {name: outcomes(x, weights) for name, x in tests.items()}, label.startswith("`"))


if __name__ == "__main__":
    main()
