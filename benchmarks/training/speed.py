"""kee's training beside gensim's, as Markdown tables. Run it on a quiet machine.

    KEE_DATA=DATA python benchmarks/training/speed.py WORK CORPUS...

kee always trains in full. gensim's rate comes from runs over a sample of the corpus, taken in turn with
kee's; its scores and its whole time come from one full run.
"""

import json
from collections import defaultdict

from bench import SETS, Corpus, mean_and_interval, middle, parser_for, print_table

THREADS = 1, 2
SCALING_RUNS = 5


def measure(corpus, dim, runs, conceptnet):
    """`conceptnet` adds the runs with knowledge, and those that the scaling figure needs."""
    results = defaultdict(list)
    for seed in range(1, 1 + max(runs, SCALING_RUNS if conceptnet else 0)):
        for threads in THREADS:
            options = {"dim": dim, "threads": threads, "seed": seed}
            whole = conceptnet and threads == THREADS[-1] and seed <= runs
            results[f"kee {threads}"].append((corpus.kee_from_raw_text if whole else corpus.kee)(**options))
            if seed <= runs:
                results[f"gensim {threads}"].append(corpus.gensim_probe(**options))
            if whole:
                results["whole"].append(results[f"kee {threads}"][-1])
                results["knowledge"].append(corpus.kee_with_knowledge(conceptnet, **options))
    return results


def rates(ours, theirs):
    ours, theirs = middle(ours), middle(theirs)
    return f"{ours / 1e6:.1f}", f"{theirs / 1e6:.2f}", f"{ours / theirs:.1f} x"


def report(corpus, dim, results):
    print(f"{corpus.name}, {dim} dimensions\n")
    rows = [
        (f"{threads} thread(s)", *rates(results[f"kee {threads}"], results[f"gensim {threads}"]))
        for threads in THREADS
    ]
    if "knowledge" in results:
        rows.append(("with knowledge", *rates(results["knowledge"], results["gensim 2"])))
    print_table(("M words a second", "kee", "gensim", "ratio"), rows)
    pairs = zip(results["kee 1"], results["kee 2"], strict=True)
    scaling = sorted(one["train_seconds"] / two["train_seconds"] for one, two in pairs)
    print("2 threads against 1:", ", ".join(f"{ratio:.2f}" for ratio in scaling), end="\n\n", flush=True)

    peer = corpus.gensim(dim=dim, threads=THREADS[-1] if "whole" in results else 1)
    if "whole" in results:
        ours = middle(results["whole"], "seconds")
        print(
            f"Whole command: kee {ours:.1f} s, gensim {peer['seconds']:.0f} s, {peer['seconds'] / ours:.1f} x"
        )
        print(f"gensim's rate in that full run: {peer['words_per_second'] / 1e6:.2f}M\n")
    scored = {name: results[name] for name in ("kee 1", "kee 2", "knowledge") if name in results}
    rows = [
        (name, *(mean_and_interval([run[dataset] for run in runs]) for dataset in SETS))
        for name, runs in {**scored, "gensim": [peer]}.items()
    ]
    print_table(("Spearman", *SETS), rows)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--dims", type=int, nargs="+", default=[100, 300])
    options = parser.parse_args()
    for dim in options.dims:
        for path in options.corpora:
            corpus = Corpus(path, options.work)
            results = measure(corpus, dim, options.runs, options.conceptnet if dim == 100 else None)
            (corpus.folder / f"speed-{dim}.json").write_text(json.dumps(results))
            report(corpus, dim, results)


if __name__ == "__main__":
    main()
