import gzip

import numpy as np
import pytest

QUICK = {"kb": "none", "dim": 24, "sample": 0.0}


@pytest.mark.parametrize("dim", [7, 100])
def test_words_of_a_topic_end_up_together(workspace, small_corpus, topic_purity, dim):
    result = workspace.train(small_corpus, **QUICK | {"dim": dim})
    assert (result.tokens, result.vocabulary) == (36_000, 200)
    assert workspace.vectors().matrix.shape == (200, dim)
    assert topic_purity(workspace.vectors()) > 0.95


@pytest.mark.parametrize(("threads", "repeatable"), [(1, True), (2, True), (4, True), (2, False)])
def test_threads_learn_as_well_as_one(workspace, large_corpus, topic_purity, threads, repeatable):
    result = workspace.train(large_corpus, threads=threads, repeatable=repeatable, **QUICK)
    assert result.threads == min(threads, result.threads) > threads / 2
    assert result.epochs[-1]["loss"] < 2.0  # untrained vectors have 4.16
    assert topic_purity(workspace.vectors()) == 1


def test_the_same_seed_gives_the_same_bytes_in_another_process(workspace, cli, large_corpus):
    other = cli.start(
        "train", large_corpus, "--kb=none", "--threads=3", "--dim=24", "--sample=0", "--model=b"
    )
    assert workspace.train(large_corpus, threads=3, **QUICK).threads == 3
    workspace.train(large_corpus, threads=3, seed=2, model="reseeded", **QUICK)
    assert other.communicate()[0].startswith("Trained 'b'")
    assert workspace.vectors().fingerprint == workspace.vectors("b").fingerprint
    assert workspace.vectors().fingerprint != workspace.vectors("reseeded").fingerprint


def test_command_reports_and_stores_each_epoch(workspace, cli, small_corpus):
    result = cli.json("train", small_corpus, "--kb", "none", "--epochs", 3)
    assert result["train_seconds"] > 0
    assert [epoch["epoch"] for epoch in result["epochs"]] == [1, 2, 3]
    assert workspace.vectors().record["training"]["epochs"] == result["epochs"]


def test_similar_gives_neighbours_or_a_cosine(workspace, cli, small_corpus):
    workspace.train(small_corpus, **QUICK)
    nearest = cli.json("similar", "T1W0", "--top", 3)["neighbours"]
    assert [near["word"][:2] for near in nearest] == ["t1"] * 3
    assert cli.json("similar", "t1w0", nearest[0]["word"])["cosine"] == pytest.approx(nearest[0]["cosine"])
    assert "'zebra' is not in the model" in cli.error("similar", "zebra")


def test_a_corpus_on_one_huge_line_trains_in_full(workspace, large_corpus, tmp_path, topic_purity):
    line = tmp_path / "line.txt"
    line.write_text(large_corpus.read_text().replace("\n", " ") * 2 + "last " * 5)
    assert workspace.train(line, epochs=1, **QUICK).tokens == 2 * 840_000 + 5
    assert topic_purity(workspace.vectors()) > 0.99
    assert np.linalg.norm(workspace.vectors().matrix[workspace.vectors().row("last")]) > 0


def test_compression_and_line_ends_do_not_change_the_vectors(workspace, small_corpus, tmp_path):
    packed = tmp_path / "folder" / "packed.txt.gz"
    packed.parent.mkdir()
    packed.write_bytes(gzip.compress(small_corpus.read_bytes().upper().replace(b"\n", b"\r\n\r\n")))
    workspace.train(small_corpus, **QUICK)
    workspace.train(packed.parent, model="packed", **QUICK)
    assert workspace.vectors().fingerprint == workspace.vectors("packed").fingerprint


def test_cased_mode_keeps_us_and_the_us_apart(workspace, tmp_path):
    (tmp_path / "us.txt").write_text("the US told us\n" * 5)
    workspace.train(tmp_path / "us.txt", "none", cased=True)
    assert {"US", "us"} < set(workspace.vectors().words)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "is not a file"),
        (b"", [], "holds no words"),
        (b"... !!!\n", [], "holds no words"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", [], "not text"),
        (gzip.compress(b"some words " * 999)[:30], [], "cut short"),
        (b"each word once", [], "Lower --min-count"),
        (b"a b " * 99, ["--threads", 0], "threads is 0"),
        (b"a b c d " * 9999, ["--learning-rate", 1e6, "--sample", 0], "diverged"),
    ],
    ids=["missing", "empty", "no words", "binary", "truncated", "min-count", "no threads", "divergence"],
)
def test_bad_input_gets_one_line_and_keeps_the_model(workspace, cli, small_corpus, content, options, cause):
    workspace.train(small_corpus, **QUICK)
    before, bad = workspace.vectors().fingerprint, small_corpus.with_name("bad")
    if content is not None:
        bad.write_bytes(content)
    assert cause in cli.error("train", bad, "--kb", "none", *options)
    assert workspace.vectors().fingerprint == before
