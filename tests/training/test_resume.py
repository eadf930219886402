"""Real processes, stopped in the middle of training."""

import json
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from kee import Workspace
from kee.progress import Progress

SETTINGS = {"kb": "none", "dim": 24, "sample": 0.0, "threads": 2, "epochs": 10}
FLAGS = [f"--{name}={value}" for name, value in SETTINGS.items()]
# Checkpoints are spaced by the clock; with no spacing, where a kill lands does not depend on the machine.
EAGER_KEE = """
from kee.cli import main
from kee.embeddings import run
run.FIRST_CHECKPOINT_SECONDS = run.TRAINING_PER_SAVING = 0
main()
"""


@pytest.fixture
def eager_kee(tmp_path):
    script = tmp_path / "eager_kee.py"
    script.write_text(EAGER_KEE)
    return script


def start(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *map(str, command)], **pipes)


def wait_for_second_epoch(process):
    assert any(line.startswith("Epoch 2/") for line in process.stderr)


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
    ("stop", "resume"), [(signal.SIGINT, ["--resume"]), (signal.SIGKILL, ["--resume"]), (signal.SIGKILL, [])]
)
def test_a_resumed_run_ends_as_an_unbroken_one(workspace, large_corpus, unbroken, eager_kee, stop, resume):
    process = start(eager_kee, "train", large_corpus, *FLAGS)
    wait_for_second_epoch(process)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0

    output, notes = start("-m", "kee", "train", large_corpus, *FLAGS, *resume, "--json").communicate()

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


def torchrun(*command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    cluster = "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"
    return start("-m", "torch.distributed.run", *cluster, *command, *FLAGS, "--threads=1", "--json")


def test_two_processes_learn_and_survive_a_kill(
    workspace, large_corpus, unbroken, eager_kee, topic_purity, monkeypatch
):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", socket.if_indextoname(1))
    whole = json.loads(torchrun("-m", "kee", "train", large_corpus, "--model=whole").communicate()[0])
    assert whole["processes"] == 2
    assert whole["epochs"][-1]["loss"] == pytest.approx(unbroken[0].epochs[-1]["loss"], abs=0.05)
    assert topic_purity(workspace.vectors("whole")) == 1

    launcher = torchrun(eager_kee, "train", large_corpus)
    wait_for_second_epoch(launcher)
    psutil.Process(launcher.pid).children()[-1].kill()
    launcher.communicate()
    assert launcher.returncode != 0

    assert "Resuming at" in torchrun("-m", "kee", "train", large_corpus, "--resume").communicate()[1]
    assert workspace.vectors().fingerprint == workspace.vectors("whole").fingerprint
