import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from kee import Workspace
from kee.vectors import Vectors

THINGS = ["apple", "bread", "candle", "drum", "egg", "fork", "glove", "hammer", "ink", "jug", "kite", "lamp"]
PLACES = ["attic", "barn", "cellar", "deck", "farm", "garden", "hall", "inn", "jetty", "loft", "mill", "oven"]
FILLERS = ["The day was warm.", "We walked slowly.", "It was early.", "Then we went home."]
OTHERS = "the day was warm we walked slowly it early then went home i bought a paid dollars for what did they"


def store_vectors(workspace, model="default", seed=0):
    words = [*OTHERS.split(), *THINGS, *PLACES]
    matrix = np.random.default_rng(seed).normal(size=(len(words), 32)).astype(np.float32)
    Vectors(words, matrix, np.ones(len(words), np.int64)).save(workspace._model_file(model))


def planted(stories, seed):
    """Three questions on each story: one needs a word, one a number, and one an edge of the graph."""
    chance, items = random.Random(seed), []
    for _ in range(stories):
        thing, other = chance.sample(range(len(THINGS)), 2)
        price, wrong = chance.sample(range(2, 900), 2)
        sentences = [
            f"I bought a {THINGS[thing]}.",
            f"I paid ${price}.00 for it.",
            *chance.sample(FILLERS, 2),
        ]
        chance.shuffle(sentences)
        for kind, question, choices in (
            ("word", "What did they buy?", [THINGS[thing], THINGS[other]]),
            ("number", "What did it cost?", [f"{price} dollars", f"{wrong} dollars"]),
            ("edge", "Where is it kept?", [PLACES[thing], PLACES[other]]),
        ):
            answer = chance.randrange(2)
            choices = choices[::-1] if answer else choices
            story = " ".join(sentences)
            items.append(
                {"story": story, "question": question, "choices": choices, "answer": answer, "kind": kind}
            )
    return items


def write_lines(path, items):
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path


def ingest_places(workspace, folder):
    facts = folder / "places.tsv"
    facts.write_text("".join(f"{a}\tAtLocation\t{b}\n" for a, b in zip(THINGS, PLACES, strict=True)))
    workspace.ingest("places", facts)


@dataclass(frozen=True)
class Fitted:
    workspace: Workspace
    train: Path
    test: Path


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """All four readers, on random vectors, so that only fitting and the graph can help."""
    folder = tmp_path_factory.mktemp("reading")
    workspace = Workspace(folder / "workspace", "embedded")
    store_vectors(workspace)
    ingest_places(workspace, folder)
    train = write_lines(folder / "train.jsonl", planted(90, 1))
    workspace.fit("reader", train, hidden=16, epochs=2, members=2)
    for solver, epochs in ("elirf", 3), ("qa-lstm", 1), ("bidaf", 1):
        workspace.fit(solver, train, hidden=16, epochs=epochs)
    return Fitted(workspace, train, write_lines(folder / "test.jsonl", planted(50, 2)))


@pytest.fixture
def stories(workspace, tmp_path):
    """Writes a file of planted questions, for the empty `workspace`, which gets a model."""
    store_vectors(workspace)
    return lambda count, seed=1: write_lines(tmp_path / f"{count}-{seed}.jsonl", planted(count, seed))


@pytest.fixture
def retrain(workspace):
    return lambda: store_vectors(workspace, seed=1)


@pytest.fixture
def add_places(workspace, tmp_path):
    return lambda: ingest_places(workspace, tmp_path)
