"""Store a small workspace with the installed kee, and what that release answers about it.

Run `python tests/releases/make.py` on the release's own code. See README.md in this folder.
"""

import json
import os
import shlex
import shutil
import signal
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from click.testing import CliRunner
from packaging.version import Version

from kee.cli import main
from kee.progress import Progress
from kee.records import write_record

HERE = Path(__file__).absolute().parent
PLACE = "<folder>"
"""Stands in the stored records for the folder that they were made in."""

TRAIN = "train corpus.txt --kb none --dim 16 --min-count 2 --sample 0 --threads 1 --epochs 4"
READER = "fit --solver reader --dataset stories.jsonl --hidden 4 --members 1 --epochs 2"
LM = "fit --solver lm --dataset pronouns.jsonl --backbone backbone --precision float32 --rank 2 --batch 8"
ANSWERS = "total", "items.prediction", "items.confidence"
# Each table is by the first release that had its commands.
WRITES = {
    "0.1.0": ["pipeline recipe.toml", "retrofit vectors.txt --model retrofitted"],
    "0.2.0": [
        READER,
        "fit --solver elirf --dataset stories.jsonl --hidden 4 --epochs 1",
        f"{LM} --threads 1",
        "experiment grid.toml --out experiment",
    ],
}
STOPPED = {
    "0.1.0": [f"{TRAIN} --model unfinished --resume"],
    "0.2.0": [f"{READER} --model retrofitted", f"{LM} --threads 1 --model retrofitted"],
}
READS = {
    "0.1.0": {
        "stats": ("words", "facts", "knowledge_bases"),
        "query 'MATCH (a)-[r]->(b) RETURN a.name, r, b.name ORDER BY a.name, b.name, type(r)'": ("",),
        "paths cat owl": ("paths.nodes",),
        "similar she --top 3": ("neighbours",),
        "similar big cat --model retrofitted": ("cosine",),
        "audit": ("facts", "used"),
        "audit --model retrofitted": ("facts", "used"),
        "evaluate --dataset pairs.tsv": ("items.cosine",),
        "evaluate --dataset pronouns.jsonl --solver nkam": ANSWERS,
    },
    "0.2.0": {
        "evaluate --dataset stories.jsonl --solver reader": ANSWERS,
        "evaluate --dataset stories.jsonl --solver elirf": ANSWERS,
        "evaluate --dataset pronouns.jsonl --solver lm --precision float32": ANSWERS,
    },
}


class PressesCtrlC(Progress):
    """After the first epoch of a training, the first pass of a reader, or the first step of lm."""

    def note(self, message):
        if message.startswith(("Epoch 1/", "Pass 1:")):
            signal.raise_signal(signal.SIGINT)

    def task(self, description, total=None):
        stops = description == "Fitting lm"
        return nullcontext(lambda steps: stops and signal.raise_signal(signal.SIGINT))


def run(command, exit_code=0):
    arguments = [*shlex.split(command), "--workspace", "workspace", "--json"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.stderr
    return result


def picked(value, key):
    """`items.prediction` is the prediction of each item, and the empty key is the whole."""
    if not key:
        return value
    if isinstance(value, list):
        return [picked(item, key) for item in value]
    first, _, rest = key.partition(".")
    return picked(value[first], rest)


def answers(command, keys):
    output = json.loads(run(command).stdout)
    return {key: picked(output, key) for key in keys}


def hide_folder(kept):
    for file in kept.rglob("*.json"):
        if str(Path.cwd()) in (text := file.read_text()):
            record = json.loads(text.replace(str(Path.cwd()), PLACE))
            if record.pop("checksum", None) is None:
                file.write_text(json.dumps(record, indent=1))
            else:
                write_record(file, record)


def make(release):
    def known(table):
        return [entries for since, entries in table.items() if Version(since) <= Version(release)]

    for commands in known(WRITES):
        for command in commands:
            run(command)
    stopped = [command for commands in known(STOPPED) for command in commands]
    for command in stopped:
        with (
            patch("kee.cli.app.TerminalProgress", PressesCtrlC),
            patch("kee.workspace.language_model._SECONDS_BETWEEN_CHECKPOINTS", 0)
            if "--solver lm" in command
            else nullcontext(),
        ):
            run(command, exit_code=130)
    reads = {command: answers(command, keys) for table in known(READS) for command, keys in table.items()}

    kept = HERE / release
    remade = shutil.ignore_patterns("*.lock", "cache", "reports", "*.html", "tables.*", "*.csv", "work")
    for name in filter(os.path.exists, ("workspace", "experiment")):
        shutil.copytree(name, kept / name, ignore=remade)
    hide_folder(kept)

    losses = answers(stopped[0], ["epochs.loss"])["epochs.loss"]
    results = {"reads": reads, "stopped": stopped, "losses": losses}
    (kept / "results.json").write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        shutil.copytree(HERE / "inputs", folder, dirs_exist_ok=True)
        os.chdir(folder)
        make(version("kee"))
