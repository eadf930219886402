"""Time `kee mine` on the books and Wikipedia under KEE_DATA, and follow its memory.

Usage: python benchmarks/mining.py PAIRS.tsv
Beside the table it writes PAIRS.sample.tsv: 200 extractions drawn at random, to be labelled.
"""

import csv
import json
import os
import random
import sys
from pathlib import Path

from measuring import KEE, measure

SAMPLE = 200
SEED = 2016


def main(out: Path) -> None:
    corpora = sorted(Path(os.environ["KEE_DATA"], "corpora").glob("*.txt.xz"))
    cost = measure(*KEE, "mine", *corpora, "--out", out, "--json")
    print(f"{cost.seconds:.0f} s:", json.loads(cost.output))
    memory = [resident for resident, _ in cost.samples]
    fifths = [memory[len(memory) * fifth // 5 : len(memory) * (fifth + 1) // 5] for fifth in range(5)]
    print("Peak MB of all processes, in each fifth of the run:", [round(max(fifth)) for fifth in fifths])

    with out.open(encoding="utf-8", newline="") as stream:
        header, *rows = csv.reader(stream, delimiter="\t")
    print(f"{len({(row[0], row[2]) for row in rows}):,} distinct pairs of words, roles apart")
    # Weighted by count, so that every extraction is as likely as any other.
    sample = random.Random(SEED).sample(rows, SAMPLE, counts=[int(row[4]) for row in rows])
    with out.with_suffix(".sample.tsv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t", lineterminator="\n").writerows([header, *sample])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
