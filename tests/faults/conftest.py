import os
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from faults.harness import SMALL_DISK
from releases.make import HERE, TRAIN
from releases.make import run as run_here

EARLIER_OUTPUTS = ["out.txt", "out.gz", "report.html", "projector/vectors.tsv", "experiment/tables.md"]


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """The inputs, a released workspace with its caches built, and a user's earlier output files."""
    folder = tmp_path_factory.mktemp("scene")
    shutil.copytree(HERE / "inputs", folder, dirs_exist_ok=True)
    shutil.copytree(HERE / "0.2.0" / "workspace", folder / "workspace")
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.delenv("KEE_GRAPH", raising=False)
        run_here("paths cat owl")
        run_here("constraints --out out.txt")
        run_here(f"{TRAIN} --model plain")
        with Path("thesaurus.csv").open("a") as facts:
            facts.write("kite,RelatedTo,day,1\n")
        for output in map(Path, EARLIER_OUTPUTS):
            output.parent.mkdir(exist_ok=True)
            output.write_text("An earlier run's, and whole.")
    return folder


@pytest.fixture
def afresh(scene, tmp_path, monkeypatch):
    """Makes the working folder a new copy of the scene."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))  # a fork ends with no clean-up
    with TemporaryDirectory(dir=SMALL_DISK or tmp_path) as parent:

        def copy(source=scene):
            shutil.rmtree(folder := Path(parent, "a study"), ignore_errors=True)
            os.chdir(shutil.copytree(source, folder))

        copy()
        yield copy
