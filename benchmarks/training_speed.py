"""kee's training beside gensim's, as Markdown tables. Run it on a quiet machine.

    KEE_DATA=DATA python benchmarks/training_speed.py WORK CORPUS...

gensim's rate comes from runs over a sample of the corpus, taken in turn with kee's; its scores and its
whole time come from one full run. kee trains in full, but for one epoch on 1 thread above 100 dimensions.
"""

from collections import defaultdict

from measuring import print_table
from training_data import SETS, Corpus, mean_and_interval, middle, parser_for

THREADS = 1, 2
PEER_RUNS = 3


def measure(corpus, dim, runs, conceptnet):
    results = defaultdict(list)
    for seed in range(1, runs + 1):
        one, two = ({"dim": dim, "threads": threads, "seed": seed} for threads in THREADS)
        results["kee 1"].append(corpus.kee(**one) if dim <= 100 else corpus.kee(**one, epochs=1))
        results["kee 2"].append(corpus.kee_from_raw_text(**two))
        if seed <= PEER_RUNS:
            results["gensim 1"].append(corpus.gensim_probe(**one))
            results["gensim 2"].append(corpus.gensim_probe(**two))
            if dim <= 100:
                results["knowledge"].append(corpus.kee_with_knowledge(conceptnet, **two))
    return results


def rates(ours, theirs):
    ours, theirs = middle(ours), middle(theirs)
    return f"{ours / 1e6:.1f}", f"{theirs / 1e6:.2f}", f"{ours / theirs:.1f} x"


def report(corpus, dim, results, peer_threads):
    print(f"{corpus.name}, {dim} dimensions\n")
    rows = [
        (f"{threads} thread(s)", *rates(results[f"kee {threads}"], results[f"gensim {threads}"]))
        for threads in THREADS
    ]
    if "knowledge" in results:
        rows.append(("with knowledge", *rates(results["knowledge"], results["gensim 2"])))
    print_table(("M words a second", "kee", "gensim", "ratio"), rows)
    pairs = zip(results["kee 1"], results["kee 2"], strict=True)
    scaling = sorted(two["words_per_second"] / one["words_per_second"] for one, two in pairs)
    print("2 threads against 1:", ", ".join(f"{ratio:.2f}" for ratio in scaling))
    print(f"kee's whole command, from raw text: {middle(results['kee 2'], 'seconds'):.1f} s")
    scored = {name: results[name] for name in (("kee 1", "kee 2", "knowledge") if dim <= 100 else ["kee 2"])}
    if peer_threads:
        peer = corpus.gensim(dim=dim, threads=peer_threads)
        print(f"gensim's, from tokens: {peer['seconds']:.0f} s, at {peer['words_per_second'] / 1e6:.2f}M")
        scored[f"gensim {peer_threads}"] = [peer]
    print()
    rows = [
        (name, *(mean_and_interval([run[dataset] for run in runs]) for dataset in SETS))
        for name, runs in scored.items()
    ]
    print_table(("Spearman", *SETS), rows)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--dims", type=int, nargs="+", default=[100, 300])
    parser.add_argument("--peer-threads", type=int, default=2, help="of gensim's full run; 0 leaves it out")
    options = parser.parse_args()
    for dim in options.dims:
        for path in options.corpora:
            corpus = Corpus(path, options.work)
            results = measure(corpus, dim, options.runs, options.conceptnet)
            report(corpus, dim, results, options.peer_threads)


if __name__ == "__main__":
    main()
