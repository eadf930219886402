"""What the knowledge benchmarks share: their data, found through KEE_DATA."""

import argparse
from pathlib import Path

from kee import Workspace
from kee.catalogue import resolve

CORPUS = [*(f"books-0{n}.txt.xz" for n in range(5)), *(f"wiki-0{n}.txt.xz" for n in range(3))]
SOURCES = {"wordnet": None, "conceptnet": "english-sample.csv.gz", "causecom": None}
TEST = {"SimLex": "simlex", "MEN test": "men-test", "WS353": "wordsim353-combined.tab"}
TUNING = {"SimVerb (tuning)": "simverb-tuning.tsv", "MEN dev (tuning)": "men-dev"}
HOLD_OUT = [*TEST.values(), *TUNING.values()]


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="the workspace, which these benchmarks can share")
    parser.add_argument("--corpus", nargs="+", type=resolve, help="[default: the books and Wikipedia]")
    return parser


def corpus_of(options):
    return options.corpus or [resolve(name) for name in CORPUS]


def public_workspace(folder):
    workspace = Workspace(folder, "embedded")
    for kb, source in SOURCES.items():
        if not workspace.ingest_is_current(kb, source):
            workspace.ingest(kb, source)
    return workspace
