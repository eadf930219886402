"""`kee mine`, from files to a table."""

import csv
import gzip
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from kee import KeeError, Workspace
from kee.ingest.mining import miner
from kee.ingest.mining.tally import open_tally
from kee.progress import Progress


def rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return {(row["cause"], row["effect"]): row for row in csv.DictReader(stream, delimiter="\t")}


class StopAfter(Progress):
    """Presses Ctrl-C once `batches` are parsed."""

    def __init__(self, batches):
        self.batches, self.parsed, self.notes = batches, 0, []

    @contextmanager
    def task(self, description, total=None):
        def advance(steps):
            self.parsed += steps * (description == "Parsing")
            if self.parsed == self.batches:
                raise KeyboardInterrupt

        yield advance

    def note(self, message):
        self.notes.append(message)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out" / "pairs.tsv"


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(miner, "_BATCH_SENTENCES", 2)


def test_the_table_has_roles_counts_strengths_and_examples(cli, stories, out):
    result = cli.json("mine", stories, "--out", out)
    assert [result[key] for key in ("pairs", "extractions", "sentences", "parsed")] == [4, 5, 6, 5]
    table = rows(out)
    assert table["find", "praise"] == {
        "cause": "find",
        "cause_role": "active-positive",
        "effect": "praise",
        "effect_role": "passive-positive",
        "count": "1",
        "strength": "0.45",  # 1 / (1 + 1/5 + 1)
        "example": "The dog was praised because it found the child.",
    }
    assert table["win", "happy"]["count"] == "2"
    assert table["win", "happy"]["example"] == "He was happy because he won."
    assert list(out.parent.iterdir()) == [out]


def test_strength_discounts_frequent_words(workspace, stories, out):
    stories.write_text(
        "He was happy because he won. He was happy because he ate. He was happy because he slept.\n"
        "He fell because he slipped.\n"
    )
    workspace.mine(stories, out)
    assert float(rows(out)["slip", "fall"]["strength"]) > float(rows(out)["win", "happy"]["strength"])


@pytest.mark.parametrize("settings", [{"words": 3}, {"min_count": 2}, {"min_strength": 0.5}])
def test_settings_prune(workspace, stories, out, settings):
    workspace.mine(stories, out, **settings)
    assert list(rows(out)) == [("win", "happy")]


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.csv", "pairs.tsv.xz", "pairs.csv.gz"])
@pytest.mark.parametrize("examples", [True, False])
def test_ingest_reads_what_mine_writes(workspace, stories, tmp_path, name, examples):
    from kee.ingest.causecom import read_causecom

    stories.write_text(stories.read_text() + '"Well, Sir," he wept, because he lost.\n')
    mined = workspace.mine(stories, tmp_path / name, examples=examples)
    facts = read_causecom(mined.out).facts
    assert (len(facts), sum(facts["count"].to_pylist())) == (mined.pairs, mined.extractions)


def test_a_compressed_windows_file_gives_the_same_table(workspace, stories, out, tmp_path):
    packed = tmp_path / "stories.txt.gz"
    packed.write_bytes(gzip.compress(stories.read_text().replace("\n", "\r\n").encode("utf-16")))
    assert rows(workspace.mine(packed, tmp_path / "other.tsv").out) == rows(workspace.mine(stories, out).out)


@pytest.mark.usefixtures("small_batches")
def test_a_stopped_run_resumes_and_counts_nothing_twice(workspace, stories, out, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        Workspace(progress=StopAfter(2)).mine(stories, out, threads=1)
    assert not out.exists()
    progress = StopAfter(None)
    Workspace(progress=progress).mine(stories, out, threads=1)
    assert progress.parsed == 1
    assert "Resuming" in progress.notes[0]
    assert out.read_bytes() == workspace.mine(stories, tmp_path / "whole.tsv", threads=1).out.read_bytes()


@pytest.mark.usefixtures("small_batches")
def test_a_changed_corpus_starts_afresh(workspace, stories, out):
    with pytest.raises(KeyboardInterrupt):
        Workspace(progress=StopAfter(1)).mine(stories, out, threads=1)
    stories.write_text("He fell because he slipped.")
    workspace.mine(stories, out)
    assert list(rows(out)) == [("slip", "fall")]


def test_a_killed_run_leaves_no_worker_and_two_processes_finish_it(cli, stories, out):
    stories.write_text("He fell because he slipped.\n" * 1001)
    with cli.start("mine", stories, "--out", out, "--threads", 2) as run:
        parent = psutil.Process(run.pid)
        while len(workers := [c for c in parent.children() if "popen_loky" in " ".join(c.cmdline())]) < 2:
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()
    while any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers):
        time.sleep(0.05)
    with cli.start("mine", stories, "--out", out, "--threads", 2) as run:
        assert "Resuming" in run.communicate()[1]
    assert rows(out)["slip", "fall"]["count"] == "1001"
    assert list(out.parent.iterdir()) == [out]


def test_an_enormous_sentence_is_skipped_and_counted(cli, stories, out):
    stories.write_text("he fell because " * 20_000 + "\n\nHe fell because he slipped.\n")
    result = cli.json("mine", stories, "--out", out)
    assert (result["pairs"], result["skipped"]) == (1, {"too long": 1})


@pytest.mark.parametrize("text", ["", "The sky is blue.", "They bowed because he was a king."])
def test_no_causal_sentence_writes_nothing(cli, stories, tmp_path, text):
    stories.write_text(text)
    assert "No causal sentence" in cli.error("mine", stories, "--out", tmp_path / "pairs.tsv")
    assert list(tmp_path.iterdir()) == [stories]


def test_pruning_everything_keeps_the_earlier_table_and_the_parses(cli, stories, out):
    cli.text("mine", stories, "--out", out)
    before = out.read_bytes()
    assert "--min-count" in cli.error("mine", stories, "--out", out, "--min-count", 9)
    assert out.read_bytes() == before
    progress = StopAfter(None)
    Workspace(progress=progress).mine(stories, out)
    assert progress.parsed == 0


@pytest.mark.parametrize(
    ("missing", "remedy"),
    [("spacy", "pip install 'spacy"), ("en_core_web_sm", "python -m spacy download en_core_web_sm")],
)
def test_a_missing_parser_gets_the_install_command(cli, stories, out, monkeypatch, missing, remedy):
    monkeypatch.setitem(sys.modules, missing, None)
    assert remedy in cli.error("mine", stories, "--out", out)


def test_bad_places_are_refused(cli, stories, tmp_path):
    assert "would be overwritten" in cli.error("mine", tmp_path, "--out", stories)
    assert "is a folder" in cli.error("mine", stories, "--out", tmp_path)
    assert "Cannot write" in cli.error("mine", stories, "--out", stories / "pairs.tsv")
    assert "not a file" in cli.error("mine", tmp_path / "absent.txt", "--out", tmp_path / "pairs.tsv")


def test_two_runs_cannot_share_an_output(workspace, stories, tmp_path):
    with open_tally(tmp_path / ".pairs.tsv.mining"), pytest.raises(KeeError, match="Another `kee mine`"):
        workspace.mine(stories, tmp_path / "pairs.tsv")
