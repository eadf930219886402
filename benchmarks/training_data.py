"""What the training benchmarks share: corpora, whole-process runs of kee and gensim, and scores."""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path
from statistics import fmean, median, stdev

import numpy as np
from measuring import measure
from scipy.stats import t as student

from kee import Workspace
from kee.catalogue import resolve
from kee.corpus import corpus_files
from kee.embeddings.token_cache import LINE_END, open_token_cache
from kee.evaluation.similarity import read_similarity, spearman
from kee.progress import SILENT
from kee.settings import TrainSettings
from kee.vectors import Vectors

SETS = {"SimLex": "simlex", "MEN": "men-test"}
PROBE_WORDS = 2_000_000


def parser_for(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path, help="a folder for caches and results")
    parser.add_argument("corpora", type=Path, nargs="+", help="each a file or a folder of text")
    parser.add_argument("--runs", type=int, default=3, help="each with its own seed")
    parser.add_argument("--conceptnet", default="conceptnet", help="a file, for the runs with knowledge")
    return parser


def run(*command):
    """The JSON that a process prints, with its wall time and its peak memory, mapped files apart."""
    # Pinning OpenBLAS to an older CPU, as some machines do, would slow gensim alone.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    cost = measure(*command, env=inherited)
    private = max((own for _, own in cost.samples), default=0)
    return json.loads(cost.output) | {"seconds": cost.seconds, "GB": private / 1e3}


def flags(options):
    return [f"--{name}={value}" for name, value in options.items()]


def scores(vectors):
    return {name: spearman(vectors, read_similarity(resolve(dataset))) for name, dataset in SETS.items()}


def middle(runs, key="words_per_second"):
    return median(run[key] for run in runs)


def mean_and_interval(values):
    if len(values) == 1:
        return f"{values[0]:.3f}"
    margin = student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
    return f"{fmean(values):.3f} ± {margin:.3f}"


class Corpus:
    def __init__(self, path, work):
        self.path, self.name, self.folder = path, path.stem, work / path.stem
        self.workspace = Workspace(self.folder / "workspace")

    def tokens(self):
        files = corpus_files([self.path])
        return open_token_cache(self.workspace.path / "tokens", files, TrainSettings(), [], SILENT)

    def kee(self, *more_flags, launcher=(), **options):
        options = flags({"workspace": self.workspace.path, "kb": "none", **options})
        result = run(
            sys.executable, *launcher, "-m", "kee", "train", self.path, "--json", *options, *more_flags
        )
        return result | scores(self.workspace.vectors())

    def kee_from_raw_text(self, **options):
        shutil.rmtree(self.workspace.path / "tokens", ignore_errors=True)
        return self.kee(**options)

    def kee_with_knowledge(self, conceptnet, **options):
        for kb, source in {"conceptnet": resolve(conceptnet), "wordnet": None, "causecom": None}.items():
            if not self.workspace.ingest_is_current(kb, source):
                self.workspace.ingest(kb, source)
        return self.kee(*(f"--hold-out={name}" for name in SETS.values()), kb="all", **options)

    def gensim_probe(self, **options):
        """One epoch over a sample of the lines, with the whole corpus's vocabulary."""
        return self._gensim("probe.txt", counts=self.folder / "counts.json", epochs=1, **options)

    def gensim(self, epochs=TrainSettings.epochs, **options):
        """A whole run. It takes minutes, so its result is kept."""
        options = dict(sorted({"epochs": epochs, **options}.items()))
        model = self.folder / f"gensim{''.join(flags(options))}" / "model.json"
        times = model.with_name("times.json")
        if not times.exists():
            times.write_text(json.dumps(self._gensim("tokenised.txt", out=model, **options)))
        return json.loads(times.read_bytes()) | scores(Vectors.load(model))

    def _gensim(self, text, **options):
        if not (self.folder / "counts.json").exists():
            self._tokenise()
        return run(
            sys.executable, Path(__file__).with_name("training_peer.py"), self.folder / text, *flags(options)
        )

    def _tokenise(self):
        """gensim gets the very tokens that kee trains on."""
        cache = self.tokens()
        words = np.array([word.replace(" ", "_") for word in cache.words], object)
        ends = np.flatnonzero(cache.tokens == LINE_END) + 1
        lines = [" ".join(words[line[:-1]]) + "\n" for line in np.split(cache.tokens, ends)[:-1]]
        (self.folder / "tokenised.txt").write_text("".join(lines), "utf-8")
        step = max(1, len(cache.tokens) // PROBE_WORDS)
        blocks = [line for number, line in enumerate(lines) if number // 100 % step == 0]
        (self.folder / "probe.txt").write_text("".join(blocks), "utf-8")
        counts = dict(zip(words[1:], cache.counts[1:].tolist(), strict=True))
        (self.folder / "counts.json").write_text(json.dumps(counts))
