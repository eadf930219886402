"""A workspace that several commands use at once, that cannot be written, or that holds a user's own files."""

import json
import shutil
import time
from pathlib import Path

import psutil
import pytest
from faults.harness import ROUNDS, Fork, as_an_ordinary_user, files, nothing_lingers, run, state
from releases.make import READER, TRAIN
from releases.make import run as run_here

from kee.records import read_record

GRID = "experiment grid.toml --out ."
LOOK_UPS = ["stats", "paths cat owl", "similar cat", "audit", "query 'MATCH (w:Word) RETURN count(*) AS n'"]
RACES = [
    [TRAIN, f"{TRAIN} --seed 2", "retrofit vectors.txt"],
    [f"{READER} --seed 2", f"{READER} --seed 3"],
    ["export --out out.txt", "export --out out.txt --model plain", "constraints --out out.txt"],
]
if ROUNDS > 1:
    RACES += [["pipeline recipe.toml"] * 2, ["experiment grid.toml --out experiment"] * 2]


@pytest.mark.parametrize("commands", RACES, ids=lambda commands: commands[0].split()[0])
def test_writers_at_once_all_finish_while_a_reader_reads(commands, afresh, record_property):
    alone = []
    for command in dict.fromkeys(commands):
        afresh()
        run_here(command)
        alone.append(state())
    for _ in range(1 + ROUNDS // 5):
        afresh()
        writers = list(map(Fork, commands))
        while any(writer.is_running() for writer in writers):
            run_here("similar cat dog")
            run_here("stats")
            time.sleep(0.05)
        assert [(outcome.code, outcome.errors) for outcome in map(Fork.wait, writers) if outcome.code] == []
        assert state() in alone
        record_property("case", "races")


@pytest.mark.parametrize("caches", ["kept", "deleted"])
def test_a_read_only_workspace_answers_look_ups_and_refuses_changes(afresh, caches):
    expected = [run_here(command).stdout for command in LOOK_UPS]
    if caches == "deleted":
        shutil.rmtree("workspace/knowledge/cache")
    paths = [Path("workspace"), *Path("workspace").rglob("*")]
    try:
        for path in paths:
            path.chmod(0o555)
        before = files()
        assert [run(command, as_an_ordinary_user).output for command in LOOK_UPS] == expected
        for command in (TRAIN, "retrofit vectors.txt", "ingest --kb causecom --remove"):
            assert "Permission denied" in Fork(command, as_an_ordinary_user).wait().refusal()
        assert files() == before
    finally:
        for path in paths:
            path.chmod(0o755)


def test_an_experiment_deletes_only_its_own_scratch(afresh):
    own = [Path("work/thesis.tex"), Path("work/models/notes.txt")]
    for file in own:
        file.parent.mkdir(exist_ok=True)
        file.touch()
    run_here(GRID)
    assert sorted(filter(Path.is_file, Path("work").rglob("*"))) == sorted(own)


def test_an_experiment_keeps_the_models_that_it_once_kept(afresh):
    run_here(f"{GRID} --keep-models")
    kept = list(Path("work").glob("models/*/model.json"))
    shutil.rmtree("cells")
    run_here(GRID)
    assert [file.exists() for file in kept] == [True, True]


def test_a_pipeline_leaves_a_newer_releases_model_alone(afresh):
    file = Path("workspace/models/default/model.json")
    file.write_text(newer := json.dumps({"format": 99, **read_record(file, "")}))
    assert "newer kee" in run_here("pipeline recipe.toml", exit_code=1).stderr
    assert file.read_text() == newer


def test_no_worker_outlives_a_killed_experiment(afresh, cli):
    process = cli.start("experiment", "grid.toml", "--out", "experiment", "--jobs", 2, "--seeds", 50)
    assert any(line.startswith("1/") for line in process.stderr)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate(timeout=60)  # which ends once no process holds its pipes
    assert len(children) >= 2
    assert nothing_lingers()
    assert json.loads(run("experiment grid.toml --out experiment").output)["scores"]
