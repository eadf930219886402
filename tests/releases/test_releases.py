"""What each release stored still opens, and gives the answers that it gave."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from releases.make import HERE, PLACE, answers, run

from kee.records import load_arrays, read_record

RELEASES = sorted(file.parent.name for file in HERE.glob("*/results.json"))


@pytest.fixture(params=RELEASES)
def release(request, tmp_path, monkeypatch):
    """Its recorded results. The working folder is a copy of it, beside its inputs."""
    for folder in ("inputs", request.param):
        shutil.copytree(HERE / folder, tmp_path, dirs_exist_ok=True)
    for file in tmp_path.rglob("*.json"):
        if PLACE in (text := file.read_text()):
            record = json.loads(text.replace(PLACE, str(tmp_path)))
            record.pop("checksum", None)
            file.write_text(json.dumps(record))
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("results.json").read_text())


def close_to(recorded):
    """Other CPUs round differently, and later releases may add keys."""
    match recorded:
        case dict():
            return Holding({key: close_to(value) for key, value in recorded.items()})
        case list():
            return list(map(close_to, recorded))
    return pytest.approx(recorded, abs=1e-4) if isinstance(recorded, float) else recorded


class Holding(dict):
    def __eq__(self, other):
        return all(key in other and value == other[key] for key, value in self.items())


@pytest.mark.parametrize("name", RELEASES)
def test_every_record_opens_as_it_was_written(name):
    records = [file for file in (HERE / name).rglob("*.json") if file.name != "results.json"]
    arrays = [load_arrays(file, "") for file in records if "arrays" in read_record(file, "")]
    assert len(arrays) == len(list((HERE / name).rglob("*.safetensors"))) > 3


def test_it_gives_the_recorded_answers_and_unpickles_none_of_it(release, tmp_path):
    unpickled, watching = [], True

    def watch(event, arguments):
        if watching and event == "pickle.find_class":
            frame = sys._getframe(1)
            if "numba" not in frame.f_globals["__name__"]:  # its cache of kee's own compiled code
                unpickled.append((frame.f_globals["__name__"], arguments))

    sys.addaudithook(watch)
    try:
        for command, recorded in release["reads"].items():
            assert close_to(recorded) == answers(command, recorded), command
    finally:
        watching = False
    assert not unpickled


def test_unfinished_work_is_taken_up(release):
    results = [run(command) for command in release["stopped"]]
    assert all("Resuming" in result.stderr for result in results)
    losses = [epoch["loss"] for epoch in json.loads(results[0].stdout)["epochs"]]
    assert losses == pytest.approx(release["losses"], abs=0.02)
    assert not [path for path in Path("workspace").rglob("*checkpoint*") if path.suffix != ".lock"]


def test_its_recipes_run_again_over_what_they_made(release):
    models = sorted(Path("workspace").glob("models/*"))
    assert json.loads(run("pipeline recipe.toml").stdout)["scores"]
    assert sorted(Path("workspace").glob("models/*")) == models, "a needless copy of its own model"
    if cells := set(Path("experiment").glob("cells/*")):
        assert json.loads(run("experiment grid.toml --out experiment").stdout)["scores"]
        assert cells <= set(Path("experiment").glob("cells/*"))
