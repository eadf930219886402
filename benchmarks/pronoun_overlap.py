"""Which pronoun problems share a run of 8 words with LitBank, the self-made pairs or the whole corpus.

    KEE_DATA=DATA python benchmarks/pronoun_overlap.py CORPUS...

Give the corpus files in the order that they were trained on.
"""

import sys
from collections import defaultdict

from kee.corpus import corpus_files, read_blocks
from kee.evaluation.datasets import DataSource
from kee.files import DEFAULT_ENCODING
from kee.progress import SILENT
from kee.solvers.self_made import hide_repeats, self_made_pairs
from kee.solvers.settings import FitSettings

SETS = ("pdp60", "wsc273", "pdp-samples.jsonl")
RUN = 8
# Trying every fifth run still finds any 12 words in common.
CORPUS_STEP = 5
LETTERS = bytes(byte if chr(byte).isalpha() and byte < 128 else ord(" ") for byte in range(256))


def runs_in(text, step=1):
    words = text.encode().lower().translate(LETTERS).split()
    return zip(*(words[i::step] for i in range(RUN)), strict=False)


def report(title, texts, owners, step=1):
    shared = set()
    for text in texts:
        shared.update(filter(owners.__contains__, runs_in(text, step)))
    problems = sorted({problem for run in shared for problem in owners[run]})
    print(f"{title}: {', '.join(problems) or 'none'}")


def main():
    files, owners = corpus_files(sys.argv[1:]), defaultdict(list)
    for name in SETS:
        for problem in DataSource(name, DEFAULT_ENCODING, SILENT).for_evaluation().problems:
            for run in set(runs_in(problem.text)):
                owners[run].append(f"{name} {problem.id}")
    for title, passages in (
        ("LitBank", DataSource("litbank", DEFAULT_ENCODING, SILENT).for_fitting()),
        (
            "Self-made pairs",
            self_made_pairs(files, DEFAULT_ENCODING, FitSettings().pairs, lambda made: None, hide_repeats),
        ),
    ):
        report(title, (" ".join(passage.words) for passage in passages), owners)
    report("Corpus", (block for file in files for block in read_blocks(file)), owners, CORPUS_STEP)


if __name__ == "__main__":
    main()
