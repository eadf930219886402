import json
import random

import numpy as np
import pytest

from kee.vectors import Vectors

ANIMALS = ["cat", "dog", "fox", "hen", "owl", "pig"]
FILLERS = ["slowly", "often", "today", "again", "outside", "early"]
WORDS = [*ANIMALS, *FILLERS, "the", "it", "and", "then", "hungry", "tired", "ate", "slept", "saw"]


@pytest.fixture
def make_model(workspace):
    """Stores random vectors as a model."""

    def make(name="default", seed=0, corpus=(), extras=None):
        matrix = np.random.default_rng(seed).normal(size=(len(WORDS), 16)).astype(np.float32)
        record = {"corpus": [{"path": str(path)} for path in corpus]}
        Vectors(WORDS, matrix, np.ones(len(WORDS), np.int64), record, extras or {}).save(
            workspace._model_file(name)
        )
        return workspace.vectors(name)

    return make


@pytest.fixture
def vectors(make_model):
    return make_model()


@pytest.fixture
def write_problems(tmp_path):
    def write(items, name="problems.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(item) + "\n" for item in items))
        return path

    return write


@pytest.fixture
def planted(write_problems):
    """Problems with a rule that only fitting can find: the hungry one ate, and the tired one slept."""

    def plant(count, seed):
        chance, items = random.Random(seed), []
        for _ in range(count):
            animals, states = chance.sample(ANIMALS, 2), chance.sample(["hungry", "tired"], 2)
            answer = chance.randrange(2)
            text = " and ".join(
                f"the {a} {s} {chance.choice(FILLERS)}" for a, s in zip(animals, states, strict=True)
            )
            text += " then "
            items.append(
                {
                    "text": text + ("it ate" if states[answer] == "hungry" else "it slept"),
                    "pronoun": "it",
                    "offset": len(text),
                    "candidates": animals,
                    "answer": answer,
                }
            )
        return write_problems(items, f"planted-{seed}.jsonl")

    return plant


@pytest.fixture
def corpus(tmp_path):
    chance = random.Random(0)
    sentences = ("The {} and the {} slept.".format(*chance.sample(ANIMALS, 2)) for _ in range(200))
    path = tmp_path / "corpus.txt"
    path.write_text("\n".join(sentences))
    return path
