"""Past each limit a command stops at once with one line, under a cap on memory and CPU time."""

import bz2
import json
import os
import re
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from sources.readers import RDF_XML, ROUNDS, WIKIPEDIA, WORDNET, own, read_sentences, read_vectors

from kee import KeeError, Workspace, limits
from kee.embeddings.token_cache import open_token_cache
from kee.progress import SILENT
from kee.settings import TrainSettings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's caps on memory")
INGEST, TRAIN = (
    ("ingest", "--kb", "mine", "--source"),
    ("train", "--kb", "none", "--epochs", 1, "--threads", 1),
)
WORDNET_FROM, VECTORS = ("ingest", "--kb", "wordnet", "--source"), ("retrofit", "--kb", "none")


@pytest.fixture(scope="module")
def forker():
    # Arrow's own allocator, and glibc's for each thread, reserve far more than they use.
    lean = {"ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    command, pipe = [sys.executable, Path(__file__).with_name("capped.py")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | lean) as process:
        yield process


@pytest.fixture
def refusal(forker, tmp_path):
    def last_line(*arguments):
        words = [*map(str, arguments), "--workspace", str(tmp_path / "workspace"), "--graph", "embedded"]
        print(json.dumps(words), file=forker.stdin, flush=True)
        code, output = json.loads(forker.stdout.readline())
        assert code == 1, output
        assert "Traceback" not in output
        return output.splitlines()[-1]

    return last_line


def with_entities(declarations, text):
    return RDF_XML.replace("?>", f"?><!DOCTYPE RDF [{declarations}]>").replace("eatery", text)


def groups(count, size):
    return "".join(",".join(f"w{row}x{n}" for n in range(size)) + "\n" for row in range(count))


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
TOO_MUCH = {
    "row": (INGEST, lambda: "a,IsA,b\n" + "x," * 50_001, "line 2: over 100,000 characters"),
    "synonyms": (INGEST, lambda: groups(1, 10_000), "line 1: 10,000 synonyms are too many"),
    "wide rows": (INGEST, lambda: ("x," * 40_000 + "\n") * 20, "line 1: 40,000 synonyms are too many"),
    "pairs": (INGEST, lambda: groups(100, 1000), "makes 49,950,000 pairs"),
    "mapped pairs": (INGEST, lambda: "a," * 20_000 + "=>" + "b," * 20_000, "makes 400,000,000 pairs"),
    "relations": (
        INGEST,
        lambda: "head,relation,tail\n" + "".join(f"a,r{n},b\n" for n in range(10_001)),
        "10,001 different relations",
    ),
    "relation": (INGEST, lambda: f"head,relation,tail\na,{'r' * 201},b\n", "over 200 "),
    "term": (INGEST, lambda: f"head,relation,tail\na,IsA,{'b' * 4001}\n", "over 4,000 "),
    "xml depth": (INGEST, lambda: RDF_XML.replace("eatery", "<a>" * 10**6), "nest over 256 deep"),
    "turtle depth": (INGEST, lambda: "<urn:a> <urn:b> " + "[ <urn:b> " * 10**5, "not whole Turtle"),
    "dump depth": (TRAIN, lambda: WIKIPEDIA.replace("Ann", "<a>" * 10**6), "nest over 256 deep"),
    "nested entities": (INGEST, lambda: with_entities(LAUGHS, "&e12;"), "over 1,000 characters"),
    "many entities": (
        INGEST,
        lambda: with_entities(f'<!ENTITY e "{"x" * 1000}">', "&e;" * 10**5),
        "grow the text over 10 times",
    ),
    "dimensions": (VECTORS, lambda: "a" + " 1" * 16_385, "1 to 16,384 dimensions"),
    "promised dimensions": (VECTORS, lambda: b"9 999999999\na \0\0\0", "1 to 16,384 dimensions"),
    "promised words": (VECTORS, lambda: "999999999999 2\na 1 2\n", "but 1 follow"),
    "vector": (VECTORS, lambda: "a" + " 1" * 500_000, "line 1: over 1,000,000 characters"),
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_a_file_past_a_limit(refusal, write, limit):
    command, content, message = TOO_MUCH[limit]
    assert message in refusal(*command, write(content(), "file"))


def test_a_setting_past_a_limit(refusal, write):
    assert "to 4,096" in refusal(*TRAIN, write("words"), "--dim", 10**9)
    Workspace().ingest("mine", write("head,relation,tail\na,IsA,b\n"))
    assert f"to {limits.MAX_HOPS}" in refusal("paths", "a", "b", "--hops", 99)


def test_a_compressed_file_that_unpacks_without_end(refusal, write):
    bomb = write(bz2.compress(b"a,b\n" + b" " * 90_000 + b"\n") * 100_000, "nine gigabytes.bz2")
    assert "over 500 times its size" in refusal(*INGEST, bomb)


def test_an_archive_that_unpacks_without_end(refusal, tmp_path):
    def claiming(size, name="data.noun"):
        with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
            for other, text in {name: "", **WORDNET}.items():
                archive.writestr(other, text)
            archive.getinfo(name).file_size = size
        return refusal(*WORDNET_FROM, tmp_path / "wordnet.zip")

    assert "over 268,435,456 bytes" in claiming(10**9)
    assert "over 500 times its size" in claiming(2 * 10**8)
    assert "over 64 folders deep" in claiming(0, "a/" * 65 + "data.noun")


def test_folders_too_deep(refusal, write, tmp_path):
    write("words", "corpus/" + "a/" * 65 + "text.txt")
    for command in (TRAIN, VECTORS, WORDNET_FROM):
        assert "over 64 folders deep" in refusal(*command, tmp_path / "corpus")


def test_a_table_too_large(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_CHARACTERS", 100)
    with pytest.raises(KeeError, match="Split the table"):
        own(write("a,IsA,b\n" * 20))


def test_what_stands_at_a_limit_is_read(write):
    assert len(read_vectors(write("a" + " -0.12345678" * limits.MAX_DIM))[0][1]) == limits.MAX_DIM
    assert len(own(write("a: " + groups(1, 5000)))) == 5000
    deep = "<Concept><related>" * 127 + "<Concept/>" + "</related></Concept>" * 127
    assert own(write(RDF_XML.replace("</rdf:RDF>", deep + "</rdf:RDF>")))


@pytest.mark.parametrize("unit", ["The sky over the harbour is blue, and the boats are at sea. ", "x"])
def test_a_corpus_of_one_enormous_line_is_read_in_flat_memory(write, tmp_path, monkeypatch, unit):
    """Blocks are made small here, so that a few megabytes are many of them."""

    def for_training(path):
        cache = open_token_cache(tmp_path / "tokens", [path], TrainSettings(), (), SILENT)
        assert cache.counts[cache.words.index("slipped")] == 1
        assert max(map(len, cache.words)) <= limits.MAX_WORD_CHARACTERS

    def for_mining(path):
        assert read_sentences(path) == ["he fell because he slipped."]

    def peak(read, size):
        path = write(unit * (size // len(unit)) + ". He fell because he slipped.")
        tracemalloc.start()
        try:
            read(path)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    monkeypatch.setattr("kee.files.BLOCK_BYTES", 1 << 17)
    for read in (for_training, for_mining):
        read(write("He fell because he slipped."))  # imports and compiled code are not counted
        most = peak(read, 1 << 19) + (1 << 20)
        # One of Python's own tables may double during a run, but not during two. The sizes miss the cache.
        assert any(peak(read, (4 << 20) * ROUNDS + extra) < most for extra in (0, 1000))


def test_the_docs_state_every_limit():
    table = (
        (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8").partition("## Limits")[2]
    )
    stated = set(re.findall(r"\d[\d,]*\d(?: MiB)?|\d", table))
    for name, value in vars(limits).items():
        if name.isupper():
            assert {f"{value:,}", f"{value / 2**20:,g} MiB"} & stated, name
