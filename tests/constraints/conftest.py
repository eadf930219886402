import shutil

import numpy as np
import pyarrow as pa
import pytest

from kee import Workspace
from kee.facts import SENSE, SYNSET, make_facts, merge

SYNSETS = {
    "animal.n.01": "animal beast",
    "canine.n.01": "canine",
    "dog.n.01": "dog hound",
    "wolf.n.01": "wolf",
    "seat.n.01": "seat",
    "sofa.n.01": "sofa couch settee",
    "chair.n.01": "chair",
    "hot.a.01": "hot torrid",
    "cold.a.01": "cold chilly",
    "news.n.01": "news",
    "new.n.01": "new",
}
HYPERNYMS = "dog canine, wolf canine, canine animal, sofa seat, chair seat"
CONCEPTNET = (
    "dog RelatedTo bone, sofa AtLocation room, day Antonym night, day RelatedTo night, "
    "fish NotCapableOf walk, dog RelatedTo dog_food, dog RelatedTo unicorn, dogs RelatedTo hounds"
)
CAUSES = [
    ("walk", "hungry", "passive-positive"),
    ("win", "happy", "active-positive"),
    ("eat", "hungry", "active-negative"),
]
NAMED = (
    "animal beast canine dog dogs hound hounds wolf seat sofa couch settee chair hot torrid cold chilly news "
    "new bone room day night fish walk dog_food win happy eat hungry"
)
WORDS = [*NAMED.split(), *(f"w{number}" for number in range(120))]


def public_facts():
    senses = [(word, f"wn31:{name}") for name, words in SYNSETS.items() for word in words.split()]
    lower, upper = zip(
        *([f"wn31:{end}.n.01" for end in pair.split()] for pair in HYPERNYMS.split(",")), strict=True
    )
    words, synsets = zip(*senses, strict=True)
    wordnet = [
        make_facts(words, SENSE, synsets, tail_label=SYNSET),
        make_facts(lower, "Hypernym", upper, head_label=SYNSET, tail_label=SYNSET),
        make_facts(["hot"], "Antonym", ["cold"]),
    ]
    triples = [[part.replace("_", " ") for part in fact.split()] for fact in CONCEPTNET.split(",")]
    cause, effect, role = zip(*CAUSES, strict=True)
    return {
        "wordnet": pa.concat_tables(wordnet),
        "conceptnet": make_facts(*zip(*triples, strict=True)),
        "causecom": make_facts(cause, "Causes", effect, cause_role=role, effect_role="active-positive"),
    }


def write_vectors(path, words, dim=24):
    matrix = np.random.default_rng(0).normal(size=(len(words), dim)).round(3)
    path.write_text(
        "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, matrix, strict=True))
    )
    return path


@pytest.fixture(scope="session")
def vector_file(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("vectors") / "vectors.txt", WORDS)


@pytest.fixture(scope="session")
def public_folder(tmp_path_factory, vector_file):
    owner = Workspace(tmp_path_factory.mktemp("public"), "embedded")
    for kb, facts in public_facts().items():
        owner._store_facts(kb, merge(facts), {})
    owner.retrofit(vector_file, "none", model="plain")
    owner.constraints(owner.path / "builds the graph file", model="plain")
    return owner.path


@pytest.fixture
def public(workspace, public_folder):
    """`workspace`, with three miniature public bases and the random vectors "plain"."""
    shutil.copytree(public_folder, workspace.path)
    return workspace


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


@pytest.fixture
def lines(workspace, tmp_path):
    """The constraints for "plain", each as its nearer pair and its farther pair."""

    def sample(kb="all", **options):
        out = workspace.constraints(tmp_path / "constraints.txt", kb, model="plain", **options).out
        return [({*row[:2]}, {*row[2:]}) for row in map(str.split, out.read_text().splitlines())]

    return sample
