import json
import random

import numpy as np
import pytest

from kee.vectors import Vectors

ANIMALS = ["cat", "dog", "fox", "hen", "owl", "pig"]


@pytest.fixture
def write_lines(tmp_path):
    def write(items, name="items.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(item) + "\n" for item in items))
        return tmp_path / name

    return write


@pytest.fixture
def teach(workspace, tmp_path):
    """Ingests facts such as "dog\\tCapableOf\\tbark"."""

    def ingest(*rows):
        (tmp_path / "facts.tsv").write_text("\n".join(["head\trelation\ttail", *rows]), encoding="utf-8")
        workspace.ingest("planted", tmp_path / "facts.tsv")

    return ingest


@pytest.fixture
def plant(workspace):
    """Stores a model in which each word has an axis of its own, and leans towards those that it is given."""

    def store(words, leaning=(), model="default", **parts):
        words, matrix = words.split(), np.eye(len(words.split()), dtype=np.float32)
        for word, other in leaning:
            matrix[words.index(word), words.index(other)] = 1
        Vectors(words, matrix, np.ones(len(words), np.int64), **parts).save(workspace._model_file(model))

    return store


@pytest.fixture
def pronoun():
    def problem(text, candidates=("the dog", "the cat"), answer=0, **more):
        offset = text.rindex(" it ") + 1
        return {
            "text": text,
            "pronoun": "it",
            "offset": offset,
            "candidates": candidates,
            "answer": answer,
            **more,
        }

    return problem


@pytest.fixture
def study(tmp_path, write_lines, pronoun):
    """A folder with two corpora, a thesaurus, problems and pairs, and a function that writes its recipe."""
    chance = random.Random(0)
    for name in ("one", "two"):
        lines = ("The {} saw the {} and the {} ran.".format(*chance.sample(ANIMALS, 3)) for _ in range(150))
        (tmp_path / f"{name}.txt").write_text("\n".join(lines))
    pairs = [(a, b) for a in ANIMALS for b in ANIMALS if a < b]
    (tmp_path / "own.csv").write_text(
        "head,relation,tail\ncat,Synonym,owl\ndog,Synonym,fox\nhen,Synonym,pig\n"
    )
    alike = {("cat", "owl"), ("dog", "fox"), ("hen", "pig")}
    (tmp_path / "pairs.tsv").write_text(
        "".join(f"{a}\t{b}\t{9 if (a, b) in alike else 1}\n" for a, b in pairs)
    )
    write_lines(
        pronoun(f"The {a} saw the {b} and it ran.", [a, b], number % 2) for number, (a, b) in enumerate(pairs)
    )

    def recipe(more="", datasets='"items.jsonl", "pairs.tsv"', solvers='"ussm"', seeds=2):
        (tmp_path / "grid.toml").write_text(
            f'seeds = {seeds}\n[corpora]\none = "one.txt"\n[ingest.own]\nsource = "own.csv"\n'
            f"[train]\ndim = 8\nepochs = 2\n"
            f"[evaluate]\ndatasets = [{datasets}]\nsolvers = [{solvers}]\n{more}",
            encoding="utf-8",
        )
        return tmp_path / "grid.toml"

    return recipe
