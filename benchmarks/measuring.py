"""What the benchmarks share: the cost of a whole process on Linux, and Markdown tables."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from statistics import fmean, stdev
from typing import NamedTuple

import psutil

KEE = (sys.executable, "-m", "kee")
SAMPLE_SECONDS = 0.25


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Peak resident memory of the process and its descendants. Linux counts the caller's as a floor."""
    samples: list[tuple[float, float]]
    """Through the run, that memory and the part of it that is no mapped file."""
    output: bytes


class CommandFailed(Exception):
    pass


def measure(*command, **options):
    """Run a command to its end. `options` are those of `subprocess.Popen`."""
    command, ended, samples = list(map(str, command)), threading.Event(), []

    def sample(root):
        while not ended.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                tree = [one.memory_info() for one in (root, *root.children(recursive=True))]
                resident = sum(one.rss for one in tree) / 1e6
                samples.append((resident, resident - sum(one.shared for one in tree) / 1e6))

    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=output, stderr=errors, **options) as process:
            threading.Thread(target=sample, args=(psutil.Process(process.pid),), daemon=True).start()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        output.seek(0), errors.seek(0)
        if status:
            raise CommandFailed(f"{' '.join(command)} failed:\n{errors.read().decode()[-2000:]}")
        peak = max([usage.ru_maxrss * 1024 / 1e6, *(resident for resident, _ in samples)])
        return Cost(seconds, usage.ru_utime + usage.ru_stime, peak, samples, output.read())


def accuracy_cell(scores, total):
    """The mean, the deviation over seeds, and the interval that the set's size leaves around the mean."""
    from kee.evaluation.statistics import wilson_interval

    low, high = wilson_interval(fmean(scores) * total, total)
    spread = f" ± {100 * stdev(scores):.1f}" if len(scores) > 1 else ""
    return f"{100 * fmean(scores):.1f}{spread} ({100 * low:.0f} to {100 * high:.0f})"


def print_row(*cells):
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_header(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_table(header, rows):
    print_header(*header)
    for row in rows:
        print_row(*row)
    print()
