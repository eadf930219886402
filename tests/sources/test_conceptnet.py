import gzip
import json
import re
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from kee import KeeError
from kee.files import read_bytes
from kee.ingest import conceptnet
from kee.ingest.conceptnet import read_conceptnet
from kee.ingest.conceptnet_lite import read_conceptnet_lite

EDGES = [
    ("Antonym", "/c/en/hot/a", "/c/en/cold", 1.0),
    ("Antonym", "/c/en/cold/a/wn/heat", "/c/en/hot", 2.5),
    ("ExternalURL", "/c/en/cat", "http://example.org/cat", 1.0),
    ("IsA", "/c/en/ice_cream/n", "/c/en/crème_dessert", 0.5),
    ("IsA", "/c/fr/chat", "/c/fr/animal", 1.0),
    ("NotIsA", "/c/en/whale", "/c/en/fish", 1.0),
    ("RelatedTo", "/c/en/run/v", "/c/en/run/n", 1.0),
    ("Synonym", "/c/enm/catte", "/c/en/cat", 1.0),
    ("UsedFor", "/c/en/fork", "/c/en/drink", -1.0),
    ("dbpedia/knownFor", "/c/en/curie", "/c/en/radium", 1.0),
]
FACTS = {
    ("cold", "Antonym", "hot"): 2.5,
    ("ice cream", "IsA", "crème dessert"): 0.5,
    ("whale", "NotIsA", "fish"): 1,
    ("curie", "dbpedia/knownFor", "radium"): 1,
}
SKIPPED = {
    "another language": 2,
    "link to a web page": 1,
    "duplicate": 1,
    "same word at both ends": 1,
    "no positive weight": 1,
}


def details(weight):
    return json.dumps({"surfaceText": 'a "weight": 9 in [[quotes]]', "weight": weight})


DUMP = "".join(
    f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details(weight)}\n"
    for relation, start, end, weight in EDGES
)


@pytest.mark.parametrize("block_bytes", [37, 400, 1 << 20])
@pytest.mark.parametrize(
    "text", [DUMP, "\ufeff" + DUMP.replace("\n", "\r\n\r\n"), DUMP.strip()], ids=range(3)
)
def test_the_dump_reconciles_wherever_blocks_are_cut(write, triples, monkeypatch, block_bytes, text):
    monkeypatch.setattr(conceptnet, "read_bytes", partial(read_bytes, block_bytes=block_bytes))
    reading = read_conceptnet(write(gzip.compress(text.encode()), "dump.csv.gz"), "en")
    assert (triples(reading), reading.rows, reading.skipped) == (FACTS, len(EDGES), SKIPPED)


def test_another_language(write, triples):
    assert triples(read_conceptnet(write(DUMP), "fr")) == {("chat", "IsA", "animal"): 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DUMP[:-9].encode(), "row 10: this is not a whole row"),
        ((DUMP + "/a/[\t/r/IsA\n" + DUMP).encode(), "row 11: this is not a whole row"),
        (b"head,relation,tail\n", "row 1: .*another name for --kb"),
        (gzip.compress(DUMP.encode())[:200], "cut short"),
    ],
    ids=["cut row", "ragged", "other format", "half a gzip"],
)
def test_damaged_dumps_are_refused(write, content, message):
    with pytest.raises(KeeError, match=message):
        read_conceptnet(write(content, "dump"), "en")


def write_lite_database(path):
    """In conceptnet-lite 0.2's layout; benchmarks/check_readers.py reads one that it built itself."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("""
            CREATE TABLE relation (id INTEGER PRIMARY KEY, name);
            CREATE TABLE language (id INTEGER PRIMARY KEY, name);
            CREATE TABLE label (id INTEGER PRIMARY KEY, text, language_id);
            CREATE TABLE concept (id INTEGER PRIMARY KEY, label_id, sense_label);
            CREATE TABLE edge (id INTEGER PRIMARY KEY, relation_id, start_id, end_id, etc JSON);
        """)
        ids = {}

        def row(table, *values):
            if (table, values) not in ids:
                ids[table, values] = key = len(ids)
                database.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(values)})", (key, *values))
            return ids[table, values]

        def concept(uri):
            if not uri.startswith("/c/"):
                return row("concept", row("label", uri, None), "url")
            language, text, *sense = uri.split("/")[2:]
            return row("concept", row("label", text, row("language", language)), "/".join(sense))

        for relation, start, end, weight in EDGES:
            name = re.sub("(?<=[a-z])(?=[A-Z])", "_", relation).lower()
            row("edge", row("relation", name), concept(start), concept(end), details(weight))


def test_a_conceptnet_lite_database_gives_the_dumps_facts(tmp_path, triples, write):
    path = tmp_path / "what? #1.db"
    write_lite_database(path)
    reading = read_conceptnet_lite(path, "en")
    assert (triples(reading), reading.skipped) == (FACTS, SKIPPED)
    with pytest.raises(KeeError, match="not a whole conceptnet-lite database"):
        read_conceptnet_lite(write(path.read_bytes()[:5000], "half.db"), "en")
