"""Training past one machine's usual size: a billion words, many threads, and two processes.

    KEE_DATA=DATA python benchmarks/training_scale.py WORK CORPUS

GB leaves out mapped files, such as the tokens.
"""

import math
import shutil

from measuring import print_table
from training_data import SETS, Corpus, mean_and_interval, middle, parser_for

from kee.corpus import corpus_files

BILLION = 10**9
TORCHRUN = "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"


def billion_words(corpus, work):
    folder = work / "repeated"
    folder.mkdir(exist_ok=True)
    for copy in range(math.ceil(BILLION / corpus.tokens().counts.sum())):
        for number, file in enumerate(corpus_files([corpus.path])):
            (folder / f"{copy}-{number}-{file.name}").symlink_to(file.absolute())
    try:
        run = Corpus(folder, folder / ".kee").kee(epochs=1)
    finally:
        shutil.rmtree(folder)
    print(
        f"{run['tokens']:,} words, {run['vocabulary']:,} vectors, 1 epoch: {run['seconds']:.0f} s in all, "
        f"{run['train_seconds']:.0f} s training, {run['GB']:.2f} GB\n"
    )


def workers(corpus, runs):
    ways = {
        "1 process, 2 threads": lambda seed: corpus.kee(threads=2, seed=seed),
        "2 threads, not repeatable": lambda seed: corpus.kee("--no-repeatable", threads=2, seed=seed),
        "2 processes, 1 thread each": lambda seed: corpus.kee(launcher=TORCHRUN, threads=1, seed=seed),
    }
    rows = []
    for name, train in ways.items():
        results = [train(seed) for seed in range(1, runs + 1)]
        scores = (mean_and_interval([result[dataset] for result in results]) for dataset in SETS)
        rows.append(
            (name, f"{middle(results) / 1e6:.1f}", f"{middle(results, 'exchanged_bytes') / 1e9:.2f}", *scores)
        )
    print_table(("", "M words a second", "GB summed by each", *SETS), rows)


def many_threads(corpus):
    rows = []
    for threads in (2, 64):
        run = corpus.kee(threads=threads)
        rows.append(
            (
                run["threads"],
                f"{run['train_seconds']:.1f}",
                f"{run['GB']:.2f}",
                *(f"{run[name]:.3f}" for name in SETS),
            )
        )
    print_table(("Threads", "Seconds", "GB", *SETS), rows)


def main():
    options = parser_for(__doc__).parse_args()
    corpus = Corpus(options.corpora[0], options.work)
    workers(corpus, options.runs)
    many_threads(corpus)
    billion_words(corpus, options.work)


if __name__ == "__main__":
    main()
