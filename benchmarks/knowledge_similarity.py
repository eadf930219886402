"""Similarity scores of the default model beside text alone, published methods and two controls.

    KEE_DATA=DATA python benchmarks/knowledge_similarity.py FOLDER [--seeds 3] [--only NAME...]

Every scored pair is held out of the knowledge. Models are kept as NAME-SEED, and one that exists is not
trained again: empty FOLDER after changing the code.
"""

import re
from statistics import fmean, stdev

from knowledge_data import (
    HOLD_OUT,
    SOURCES,
    TEST,
    TUNING,
    argument_parser,
    corpus_of,
    public_workspace,
)
from measuring import print_header, print_row

from kee import Workspace
from kee.constraints.screening import Fate
from kee.embeddings.retrofit_settings import RetrofitSettings
from kee.graph.shuffling import shuffled
from kee.ingest.settings import IngestSettings
from kee.ingest.sources import find_source, read_source
from kee.progress import SILENT

MODELS = ("text", "default", "faruqui", "numberbatch", "shuffled", "facts-as-text", "paper")
SETS = TEST | TUNING


def shuffled_workspace(folder, seed):
    workspace = Workspace(folder, "embedded")
    for kb, source in SOURCES.items():
        facts = read_source(kb, find_source(kb, source, SILENT), IngestSettings(), SILENT).facts
        workspace._store_facts(kb, shuffled(facts, seed), {})
    return workspace


def facts_as_text(vectors, path):
    """The facts that the default model used, one a line, as in "dog is a animal"."""
    kinds = vectors.record["knowledge"]["kinds"]
    verbs = [re.sub("(?<!^)(?=[A-Z])", " ", relation).lower() for _, relation in kinds]
    facts, words = vectors.extras["facts"], vectors.words
    used = facts[facts[:, 3] == Fate.USED].tolist()
    path.write_text("".join(f"{words[a]} {verbs[kind]} {words[b]}\n" for a, b, kind, _ in used), "utf-8")
    return path


def made(name, seed, workspace, corpus):
    """The workspace that holds the model NAME-SEED."""
    model, folder = f"{name}-{seed}", workspace.path
    owner = Workspace(folder / model, "embedded") if name == "shuffled" else workspace
    if owner._model_file(model).exists():
        return owner
    options = {"model": model, "seed": seed}
    if name == "text":
        workspace.train(corpus, "none", **options)
    elif name in ("default", "paper"):
        workspace.train(corpus, hold_out=HOLD_OUT, preset=name, **options)
    elif name == "shuffled":
        shuffled_workspace(owner.path, seed).train(corpus, hold_out=HOLD_OUT, **options)
    elif name == "facts-as-text":
        default = made("default", seed, workspace, corpus).vectors(f"default-{seed}")
        workspace.train([*corpus, facts_as_text(default, folder / "facts.txt")], "none", **options)
    else:
        made("text", seed, workspace, corpus).export(
            folder / "text.bin", "word2vec-binary", model=f"text-{seed}"
        )
        settings = RetrofitSettings(method=name)
        kb = "wordnet" if name == "faruqui" else "all"  # each as in its paper
        workspace.retrofit(folder / "text.bin", kb, settings, model=model, hold_out=HOLD_OUT)
    return owner


def cell(runs):
    """The mean, the deviation over seeds, and the mean of the bootstrap's 95% intervals."""
    scores = [run.spearman for run in runs]
    low, high = (fmean(ends) for ends in zip(*(run.interval for run in runs), strict=True))
    spread = f" ± {stdev(scores):.3f}" if len(runs) > 1 else ""
    return f"{fmean(scores):.3f}{spread} ({low:.2f} to {high:.2f})"


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=MODELS, default=MODELS)
    options = parser.parse_args()
    workspace, corpus = public_workspace(options.folder), corpus_of(options)
    print_header("Model", "Seeds", *SETS, "Scored pairs in constraints")
    for name in options.only:
        runs = []
        for seed in range(1, options.seeds + 1):
            owner = made(name, seed, workspace, corpus)
            runs.append([owner.evaluate(dataset=data, model=f"{name}-{seed}") for data in SETS.values()])
        leaked = sum(run.in_constraints for by_set in runs for run in by_set)
        print_row(name, len(runs), *map(cell, zip(*runs, strict=True)), leaked)


if __name__ == "__main__":
    main()
