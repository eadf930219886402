"""Each mistake gets one line and a non-zero exit, and leaves the earlier graph and model as they were."""

import gzip

import pytest

ROWS = "".join(
    f'/a/{n}\t/r/IsA\t/c/en/cat{n}\t/c/en/animal\t{{"weight": 1.0}}\n' for n in range(2000)
).encode()
SMALL = ("--dim", 8, "--min-count", 1, "--sample", 0)
READERS = {
    "conceptnet": ("ingest", "--kb", "conceptnet", "--source"),
    "wordnet": ("ingest", "--kb", "wordnet", "--source"),
    "thesaurus": ("ingest", "--kb", "thesaurus", "--source"),
    "corpus": ("train",),
    "hold-out": ("train", "corpus.txt", "--hold-out"),
    "fitting data": ("fit", "--dataset"),
    "problems": ("evaluate", "--solver", "ussm", "--dataset"),
    "recipe": ("pipeline",),
}
FAULTS = {
    "missing.txt": None,
    "empty.txt": b"",
    "truncated.gz": gzip.compress(ROWS)[:-500],
    "picture.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
}


@pytest.fixture
def refuse(cli, workspace, project, stored, monkeypatch):
    monkeypatch.chdir(project)
    workspace.ingest("thesaurus", "thesaurus.csv")
    workspace.train("corpus.txt", dim=8, min_count=1, epochs=1)
    before, facts = stored(), workspace.stats()
    assert {path.suffix for path in before} == {".json", ".safetensors", ".parquet"}

    def run(*arguments):
        line = cli.error(*arguments)
        assert (stored(), workspace.stats()) == (before, facts)
        return line

    return run


def test_a_faulty_file_is_named(refuse, project):
    for name, content in FAULTS.items():
        if content is not None:
            (project / name).write_bytes(content)
        for reader, arguments in READERS.items():
            assert name in refuse(*arguments, name), reader


def test_impossible_requests(refuse):
    for arguments, message in (
        (("train", "corpus.txt", "--min-count", 10**6), "min-count"),
        (("train", "corpus.txt", "--threads", 0), "threads is 0"),
        (("train", "corpus.txt", *SMALL, "--learning-rate", 1e9), "diverged"),
        (("train", "corpus.txt", "--kb", "wordnet"), "no knowledge base 'wordnet'"),
        (("train", "corpus.txt", "--dim", "many"), "kee train --help"),
        (("evaluate", "--solver", "combined"), "kee fit --solver nkam"),
        (("evaluate", "--solver", "nkam", "--dataset", "starter"), "kee fit --solver nkam"),
        (("evaluate", "--model", "best"), "Choose --model from default"),
        (("similar", "unicorn"), "not in the model"),
    ):
        assert message in refuse(*arguments)


def test_a_corpus_on_one_huge_line_trains_in_full(cli, tmp_path):
    path = tmp_path / "line.txt"
    path.write_text("some filler words here " * 400_000 + "zig alpha zag zig beta zag " * 3000)
    result = cli.json("train", path, "--kb", "none", *SMALL, "--epochs", 1, "--window", 1)
    assert (result["tokens"], result["vocabulary"]) == (1_618_000, 8)
    # The two stand only at the line's far end, between the same neighbours.
    assert cli.json("similar", "alpha", "beta")["cosine"] > 0.9
