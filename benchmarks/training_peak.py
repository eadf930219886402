"""The share of the CPU's peak arithmetic that the skip-gram kernel reaches, on one thread.

    python benchmarks/training_peak.py WORK CORPUS

On a CPU with AVX-512, NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES=+avx2,+fma before it, or before any other
benchmark, gives the figure for AVX2 alone.
"""

import time

import numpy as np
from measuring import print_table
from numba import njit
from training_data import Corpus, parser_for

from kee.constraint_pool import NO_CONSTRAINTS
from kee.embeddings.lanes import LANES, load, total
from kee.embeddings.skipgram import GROUP, _fma_four, _load_four
from kee.embeddings.trainer import Trainer
from kee.embeddings.vocabulary import choose_vocabulary
from kee.settings import TrainSettings

REPEATS = 10**8


@njit
def twelve_independent_sums(values, repeats):
    """More sums than the multiply-add units can have in flight, all in registers."""
    x = load(values, 0)
    a, b, c = (
        _load_four(values, (1, 2, 3, 4), 0),
        _load_four(values, (1, 2, 3, 4), 4),
        _load_four(values, (1, 2, 3, 4), 8),
    )
    for _ in range(repeats):
        a, b, c = _fma_four((x, x, x, x), x, a), _fma_four((x, x, x, x), x, b), _fma_four((x, x, x, x), x, c)
    return total(a[0] + a[1] + a[2] + a[3] + b[0] + b[1] + b[2] + b[3] + c[0] + c[1] + c[2] + c[3])


def median_seconds(work, runs):
    times = []
    for _ in range(1 + runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return np.median(times[1:])


def kernel_flops(cache, dim, runs):
    """Each pair costs three multiply-adds a dimension; padding and the sigmoid count for nothing."""
    trainer = Trainer(cache, choose_vocabulary(cache, 5), NO_CONSTRAINTS, TrainSettings(dim=dim, threads=1))
    targets = GROUP + 2 * trainer.window.reach + trainer.window.shared_negatives
    number = trainer.schedule.longest_round
    seconds = median_seconds(lambda: trainer.train_round(number), runs)
    return 6 * dim * targets * trainer.sample_turn(number, 0, 0).length / seconds


def main():
    options = parser_for(__doc__).parse_args()
    values = np.zeros(64, np.float32)
    peak = 24 * LANES * REPEATS / median_seconds(lambda: twelve_independent_sums(values, REPEATS), 3)
    cache = Corpus(options.corpora[0], options.work).tokens()
    reached = {dim: kernel_flops(cache, dim, options.runs) for dim in (100, 300)}
    rows = [(dim, f"{flops / 1e9:.0f}", f"{flops / peak:.0%}") for dim, flops in reached.items()]
    print_table(("Dimensions", "GFLOP/s", f"Of the peak, {peak / 1e9:.0f} with {LANES} lanes"), rows)


if __name__ == "__main__":
    main()
