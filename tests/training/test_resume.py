"""Real processes, stopped in the middle of training."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from faults.harness import Fork, run

from kee import Workspace
from kee.cli.progress import TerminalProgress
from kee.embeddings import run as training
from kee.progress import Progress

SETTINGS = {"kb": "none", "dim": 24, "sample": 0.0, "threads": 2, "epochs": 4}
FLAGS = [f"--{name}={value}" for name, value in SETTINGS.items()]


@pytest.fixture
def command(large_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return f"train '{large_corpus}' {' '.join(FLAGS)}"


def stopping_after_two_epochs(pid, stop):
    # Checkpoints are spaced by the clock; with no spacing, where a kill lands does not depend on the machine.
    training.FIRST_CHECKPOINT_SECONDS = training.TRAINING_PER_SAVING = 0
    TerminalProgress.note = lambda self, message: message.startswith("Epoch 2/") and os.kill(pid, stop)


@pytest.fixture(scope="module")
def unbroken(large_corpus, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("unbroken"), "embedded")
    return workspace.train(large_corpus, **SETTINGS), workspace.vectors()


class PressesCtrlC(Progress):
    def note(self, message):
        if message.startswith("Epoch 1/"):
            signal.raise_signal(signal.SIGINT)


@pytest.fixture
def stopped(workspace, small_corpus):
    """The folder of a checkpoint, beside an earlier model."""
    workspace.train(small_corpus, "none")
    before = workspace.vectors().fingerprint
    with pytest.raises(KeyboardInterrupt):
        Workspace(progress=PressesCtrlC()).train(small_corpus, **SETTINGS)
    yield workspace.path / "models/default/checkpoint"
    assert workspace.vectors().fingerprint == before


@pytest.mark.parametrize(
    ("stop", "resume"), [(signal.SIGINT, "--resume"), (signal.SIGKILL, "--resume"), (signal.SIGKILL, "")]
)
def test_a_resumed_run_ends_as_an_unbroken_one(workspace, command, unbroken, stop, resume):
    stopped = Fork(command, lambda: stopping_after_two_epochs(os.getpid(), stop)).wait()
    assert "Traceback" not in stopped.errors
    assert stopped.code == (130 if stop == signal.SIGINT else -stop)

    resumed = run(f"{command} {resume}")
    output, notes = resumed.output, resumed.errors

    assert "Resuming at" in notes
    assert "Epoch 1/" not in notes
    assert json.loads(output)["epochs"] == unbroken[0].epochs
    assert workspace.vectors().fingerprint == unbroken[1].fingerprint
    assert not (workspace.path / "models/default/checkpoint").exists()


def test_resume_names_a_changed_setting_and_keeps_the_checkpoint(cli, small_corpus, stopped):
    assert "window was 5 and is now 3" in cli.error("train", small_corpus, *FLAGS, "--window=3", "--resume")
    assert list(stopped.glob("*.safetensors"))


def test_resume_refuses_a_changed_corpus(cli, small_corpus, stopped):
    small_corpus.write_text(small_corpus.read_text() + "one more line")
    assert "the corpus changed" in cli.error("train", small_corpus, *FLAGS, "--resume")


@pytest.mark.parametrize("pattern", ["run.json", "*.safetensors"])
def test_resume_refuses_a_damaged_checkpoint(cli, small_corpus, stopped, pattern):
    (file,) = stopped.glob(pattern)
    file.write_bytes(file.read_bytes()[:-5])
    assert "damaged. Train again without --resume" in cli.error("train", small_corpus, *FLAGS, "--resume")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def pair(command, prepare=lambda other: None):
    """Two forks, with the variables that torchrun sets. Neither may unpickle what the other sends."""
    import torch.distributed  # noqa: F401

    cluster = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port())}

    def watch(event, arguments):
        assert event != "pickle.find_class" or "numba" in sys._getframe(1).f_globals["__name__"]

    def join(rank):
        os.environ.update(cluster, RANK=str(rank))
        sys.addaudithook(watch)

    second = Fork(command, lambda: join(1))
    first = Fork(command, lambda: (join(0), prepare(second.pid)))
    return first.wait(), second.wait()


def test_two_processes_learn_and_survive_a_kill(
    workspace, command, large_corpus, unbroken, topic_purity, monkeypatch
):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", socket.if_indextoname(1))
    first, second = pair(f"{command} --threads=1 --model=whole")
    assert (first.code, second.code, second.output) == (0, 0, ""), first.errors
    whole = json.loads(first.output)
    assert whole["processes"] == 2
    assert whole["epochs"][-1]["loss"] == pytest.approx(unbroken[0].epochs[-1]["loss"], abs=0.05)
    assert topic_purity(workspace.vectors("whole")) == 1

    first, second = pair(
        f"{command} --threads=1", lambda other: stopping_after_two_epochs(other, signal.SIGKILL)
    )
    assert second.killed
    assert "Lost touch" in first.refusal()

    cluster = "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={free_port()}"
    again = "-m", "kee", "train", large_corpus, *FLAGS, "--threads=1", "--resume"
    torchrun = [sys.executable, "-m", "torch.distributed.run", *cluster, *again]
    assert "Resuming at" in subprocess.run(torchrun, capture_output=True, text=True, timeout=300).stderr
    assert workspace.vectors().fingerprint == workspace.vectors("whole").fingerprint
