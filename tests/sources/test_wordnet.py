import shutil

import pyarrow.compute as pc
import pytest

from kee import KeeError
from kee.ingest.starter import STARTER_TABLE, common_part, read_starter
from kee.ingest.wordnet import find_wordnet, read_wordnet

NOTICE = "  1 WordNet 3.1 Copyright 2011 by Princeton University.\n"
FILES = {
    "data.noun": NOTICE
    + "00000010 05 n 01 animal 0 001 ~ 00000020 n 0000 | a being\n"
    + "00000020 05 n 02 goose 0 Wild_Goose 0 002 @ 00000010 n 0000 ;u 00000030 n 0000 | a bird\n"
    + "00000030 18 n 02 fool 0 goose 1 001 + 00000010 v 0101 | a silly one | truly\n"
    + "00000040 05 n 01 zyzzyva 0 001 @ 00000010 n 0000 | a weevil\n",
    "data.verb": "00000010 32 v 01 trick 0 002 > 00000020 v 0000 * 00000020 v 0000 01 + 09 00 | dupe\n"
    + "00000020 32 v 01 err 0 000 01 + 02 00 | to be wrong\n",
    "data.adj": "00000010 00 a 01 hot 0 002 ! 00000020 a 0101 & 00000030 a 0000 | warm\n"
    + "00000020 00 a 01 cold(p) 0 002 ! 00000010 a 0101 ;c 00000010 n 0000 | not warm\n"
    + "00000030 00 s 01 baking 0 001 & 00000010 a 0000 | very hot\n",
    "data.adv": "",
    "index.sense": "animal%1:05:00:: 00000010 1 0\ngoose%1:05:00:: 00000020 1 3\n"
    + "goose%1:18:01:: 00000030 2 0\n"
    + "wild_goose%1:05:00:: 00000020 1 0\nfool%1:18:00:: 00000030 1 0\nzyzzyva%1:05:00:: 00000040 1 0\n"
    + "trick%2:32:00:: 00000010 4 0\nerr%2:32:00:: 00000020 1 0\nhot%3:00:00:: 00000010 1 0\n"
    + "cold%3:00:00:: 00000020 2 0\nbaking%5:00:00:hot:00 00000030 1 0\n",
    "noun.exc": "geese goose\n",
    **dict.fromkeys(["verb.exc", "adj.exc", "adv.exc"], ""),
}


@pytest.fixture
def folder(write):
    for name, text in FILES.items():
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


def test_damage_is_refused(folder, write):
    (folder / "data.verb").write_text(FILES["data.verb"][:40])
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
