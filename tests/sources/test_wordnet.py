import shutil
from pathlib import Path

import pyarrow.compute as pc
import pytest
from sources.readers import WORDNET

from kee import KeeError
from kee.ingest.starter import STARTER_TABLE, common_part, read_starter
from kee.ingest.wordnet import find_wordnet, read_wordnet


@pytest.fixture
def folder(write):
    for name, text in WORDNET.items():
        path = write(text, f"nltk_data/corpora/wordnet31/{name}")
    return path.parent


def test_senses_pointers_and_forms(folder, triples):
    reading = read_wordnet(folder)
    facts = triples(reading)
    assert facts["goose", "Sense", "wn31:fool.n.01"] == 1 / 2
    assert facts["wild goose", "Sense", "wn31:goose.n.01"] == 1
    assert {fact: weight for fact, weight in facts.items() if fact[1] != "Sense"} == {
        ("wn31:goose.n.01", "Hypernym", "wn31:animal.n.01"): 1,
        ("wn31:zyzzyva.n.01", "Hypernym", "wn31:animal.n.01"): 1,
        ("fool", "DerivedFrom", "trick"): 1 / 4,
        ("wn31:trick.v.04", "Causes", "wn31:err.v.01"): 1,
        ("wn31:trick.v.04", "Entails", "wn31:err.v.01"): 1,
        ("cold", "Antonym", "hot"): 1 / 2,
        ("wn31:baking.s.01", "SimilarTo", "wn31:hot.a.01"): 1,
        ("wn31:cold.a.02", "Category", "wn31:animal.n.01"): 1,
        ("geese", "FormOf", "goose"): 1,
    }
    assert reading.facts.filter(pc.field("head") == "goose")["count"].to_pylist() == [3, 0]


def test_a_zip_or_a_folder_at_any_depth(folder, tmp_path):
    expected = read_wordnet(find_wordnet(tmp_path / "nltk_data"))
    shutil.make_archive(tmp_path / "zipped" / "wordnet31", "zip", folder.parent)
    assert read_wordnet(find_wordnet(tmp_path / "zipped")) == expected


def test_princetons_tar_archive(folder, tmp_path):
    assert read_wordnet(Path(shutil.make_archive(tmp_path / "dict", "gztar", folder))) == read_wordnet(folder)


def test_damage_is_refused(folder, write):
    (folder / "data.verb").write_text(WORDNET["data.verb"][:40])
    with pytest.raises(KeeError, match="cut short or damaged"):
        read_wordnet(folder)
    with pytest.raises(KeeError, match="not a whole WordNet database"):
        read_wordnet(write("no archive", "wordnet31.zip"))


def test_the_starter_keeps_common_words_and_what_stands_above_them(folder):
    kept = common_part(read_wordnet(folder).facts).select(["head", "tail"]).to_pydict()
    assert set(zip(*kept.values(), strict=True)) == {
        ("geese", "goose"),
        ("goose", "wn31:goose.n.01"),
        ("goose", "wn31:fool.n.01"),
        ("wn31:goose.n.01", "wn31:animal.n.01"),
    }


def test_the_bundled_starter(triples):
    assert STARTER_TABLE.stat().st_size <= 2_000_000
    assert "WordNet 3.1 Copyright" in STARTER_TABLE.with_suffix(".LICENSE").read_text()
    assert {("cold", "Antonym", "hot"), ("dog", "Sense", "wn31:dog.n.01")} <= triples(read_starter()).keys()
