"""Every writing command is killed, and has the disk filled under it. KEE_TEST_ROUNDS makes a campaign."""

import random
import shutil
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pytest
from faults.harness import (
    ROUNDS,
    Fork,
    counting,
    dying_at,
    files,
    names,
    nothing_lingers,
    room_for,
    run,
    state,
)
from releases.make import LM, READER, TRAIN
from releases.make import run as run_here

WRITERS = {
    "pipeline": "pipeline recipe.toml",
    "ingest": "ingest --kb thesaurus --source thesaurus.csv",
    "remove": "ingest --kb causecom --remove",
    "paths": "paths cat owl",
    "query": "query 'MATCH (w:Word) RETURN count(*) AS words'",
    "mine": "mine corpus.txt --out out.txt --threads 1",
    "constraints": "constraints --out out.txt",
    "train": f"{TRAIN} --kb all --cased",
    "resume": f"{TRAIN} --model unfinished --resume",
    "retrofit": "retrofit vectors.txt",
    "export": "export --out out.gz",
    "projector": "export --out projector --format projector",
    "nkam": "fit --dataset pronouns.jsonl --hidden 4 --epochs 1",
    "reader": f"{READER} --seed 2",
    "lm": f"{LM} --threads 1 --seed 2",
    "report": "evaluate --dataset pronouns.jsonl --solver ussm --report report.html",
    "experiment": "experiment grid.toml --out experiment",
}


@pytest.fixture(autouse=True)
def _checkpoint_at_every_step(monkeypatch):
    monkeypatch.setattr("kee.embeddings.run.FIRST_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("kee.embeddings.run.TRAINING_PER_SAVING", 0)
    monkeypatch.setattr("kee.workspace.language_model._SECONDS_BETWEEN_CHECKPOINTS", 0)


class Trial:
    """A command, and the scene before and after an undisturbed run of it."""

    def __init__(self, name, afresh):
        self.command, self._name, self._afresh = WRITERS[name], name, afresh
        self.before = state()
        self.begin()
        earlier = files()
        run_here(self.command)  # so that its forks find everything imported and compiled
        self.written = sum(path.stat().st_size for path, _ in files().items() - earlier.items())
        self.after, self.names = state(), Counter(name for name, _ in names(files()))
        assert self.written
        self.begin()
        undisturbed = run(self.command, counting)
        self.steps, self.seconds = undisturbed.errors.count("\1"), undisturbed.seconds

    def begin(self):
        self._afresh()
        if self._name in ("paths", "query"):
            shutil.rmtree("workspace/knowledge/cache")

    def check(self, case, monkeypatch, failed=False):
        """Each part is the old one or the new one, and the same command then ends as an undisturbed run."""
        assert nothing_lingers(), case
        with monkeypatch.context() as patch:  # on a copy, since a look-up mends caches
            shutil.rmtree(copy := Path("../copy"), ignore_errors=True)
            patch.chdir(shutil.copytree(".", copy))
            now = state()
        if failed and self._name not in ("pipeline", "experiment"):  # which keep the stages that they finish
            assert now == self.before, case
        for part in {*now, *self.before}:
            # An experiment whose cells fail writes the tables of the others.
            if not (failed and Path("experiment") == getattr(part, "parent", None)):
                assert now.get(part) in (self.before.get(part), self.after.get(part)), (case, part)
        if self._name == "remove" and now == self.after:
            return
        left = files()
        run_here(self.command)
        rewritten = {path.parent for path, _ in files().items() - left.items()}
        assert state() == self.after, case
        found = names(files())
        extra = Counter(name for name, _ in found) - self.names
        assert not [name for name, folder in found if name in extra and folder in rewritten], case


@pytest.mark.parametrize("name", WRITERS)
def test_a_kill_or_a_full_disk_leaves_the_last_good_state(name, afresh, monkeypatch, record_property):
    if name == "mine" and not find_spec("en_core_web_sm"):
        pytest.skip("needs spaCy's English model")
    trial, chance = Trial(name, afresh), random.Random(f"{name} {ROUNDS}")

    for step in chance.sample(range(1, trial.steps + 1), min(ROUNDS, trial.steps)):
        trial.begin()
        assert Fork(trial.command, dying_at(step)).wait().killed
        trial.check(f"killed at step {step}", monkeypatch)
        record_property("case", "kills at a step")

    for _ in range(ROUNDS // 3):  # these also land inside the libraries' own writes
        trial.begin()
        if Fork(trial.command).kill_after(chance.uniform(0, trial.seconds)).wait().killed:
            trial.check("killed at a random time", monkeypatch)
            record_property("case", "kills at a random time")

    rooms = [trial.written // 50]
    for _ in range(ROUNDS // 3):  # the graph is not begun without some megabytes to spare
        spare = chance.choice([0, 4 << 20]) if trial.written > 1 << 19 else 0
        rooms.append(spare + int(chance.random() ** 2 * trial.written))
    for room in rooms:
        trial.begin()
        with room_for(room) as prepare:
            outcome = Fork(trial.command, prepare).wait()
        if outcome.code:
            assert "Free some space" in outcome.refusal(), room
            assert not list(Path().rglob(".draft*")), room
        trial.check(f"with room for {room} bytes", monkeypatch, failed=bool(outcome.code))
        record_property("case", "full disks" if outcome.code else "nearly full disks")
