"""Fit the reading solvers on MCScript with several seeds and kinds of vectors, and score them.

    KEE_DATA=DATA python benchmarks/reading.py WORKSPACE RESULTS.jsonl

The workspace holds the knowledge, the models default-N (`kee train --seed N`) and text-N (the same with
`--kb none`) for N from 1 to 3, and lg (`kee retrofit en_core_web_lg --model lg`). Each run has a process of
its own, for its peak memory, and is added to RESULTS, so that a second call goes on where the first stopped.
"""

import argparse
import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from measuring import print_header, print_row

from kee import Workspace
from kee.evaluation.statistics import Bootstrap

SEEDS = (1, 2, 3)
SETS = ("dev", "test")
HEADLINES = [("elirf", "default"), ("reader", "default")]
OTHERS = [
    ("qa-lstm", "default"),
    ("bidaf", "default"),
    ("elirf", "text"),
    ("reader", "text"),
    ("reader", "lg"),
    ("elirf", "lg"),
]
COMPARED = [
    (("elirf", "default"), ("qa-lstm", "default")),
    (("elirf", "default"), ("bidaf", "default")),
    (("reader", "default"), ("elirf", "default")),
    *(((solver, "default"), (solver, "text")) for solver in ("elirf", "reader")),
    *(((solver, "lg"), (solver, "default")) for solver in ("elirf", "reader")),
]


def run(folder, solver, vectors, seed):
    workspace, model = Workspace(folder), vectors if vectors == "lg" else f"{vectors}-{seed}"
    fitted = workspace.fit(solver, "mcscript", model=model, device="cpu", seed=seed)
    result = {"solver": solver, "vectors": vectors, "seed": seed, "kept": fitted.epochs}
    result["cpu_seconds"] = time.process_time()
    result["peak_gb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    for name in SETS:
        scored = workspace.evaluate(solver, f"mcscript-{name}", model=model, causes=False, device="cpu")
        result[name] = "".join(str(int(item.correct)) for item in scored.items)
    return result


def print_tables(results):
    rows = {}
    for result in sorted(results, key=lambda result: result["seed"]):
        rows.setdefault((result["solver"], result["vectors"]), []).append(result)

    def right(runs, name):
        return np.array([list(each[name]) for each in runs]) == "1"

    def shown(mean, interval, sign=""):
        return f"{100 * mean:{sign}.2f} ({100 * interval[0]:{sign}.1f} to {100 * interval[1]:{sign}.1f})"

    print_header("Solver", "Vectors", "Dev", "Test", "Test, by seed", "Fit, CPU s", "Peak GB")
    for row in filter(rows.__contains__, HEADLINES + OTHERS):
        scores = [Bootstrap.of_accuracy(right(rows[row], name)) for name in SETS]
        seeds = ", ".join(f"{100 * score:.1f}" for score in right(rows[row], "test").mean(1))
        seconds, peak = (max(each[key] for each in rows[row]) for key in ("cpu_seconds", "peak_gb"))
        cells = [
            *row,
            *(shown(each.mean, each.interval) for each in scores),
            seeds,
            f"{seconds:.0f}",
            f"{peak:.1f}",
        ]
        print_row(*cells)
    print()
    print_header("This", "Less this", "Seeds", "Dev", "Test")
    for pair in COMPARED:
        if seeds := min(len(rows.get(row, ())) for row in pair):
            cells = [*map(", ".join, pair), str(seeds)]
            for name in SETS:
                one, other = (Bootstrap.of_accuracy(right(rows[row][:seeds], name)) for row in pair)
                cells.append(shown(one.mean - other.mean, one.minus(other).interval, "+"))
            print_row(*cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspace", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--tables", action="store_true", help="Only print what RESULTS holds.")
    arguments = parser.parse_args()
    arguments.results.touch()
    results = list(map(json.loads, arguments.results.read_text().splitlines()))
    done = {(each["solver"], each["vectors"], each["seed"]) for each in results}
    wanted = [(*row, seed) for rows in (HEADLINES, OTHERS) for seed in SEEDS for row in rows]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for each in [] if arguments.tables else [each for each in wanted if each not in done]:
            results.append(pool.submit(run, arguments.workspace, *each).result())
            with arguments.results.open("a") as stream:
                print(json.dumps(results[-1]), file=stream)
    print_tables(results)


if __name__ == "__main__":
    main()
