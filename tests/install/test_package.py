"""What a build holds and declares. `.ci/install` installs one, and runs it."""

import ast
import re
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kee.catalogue import CATALOGUE

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NOT_IMPORTED = {"neo4j-rust-ext": "the driver loads it", "textblob": "its lexicon is read as a file"}


def files_under(folder):
    paths = (path for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.relative_to(ROOT).as_posix() for path in paths if "__pycache__" not in path.parts}


def names(requirements):
    return {canonicalize_name(Requirement(requirement).name) for requirement in requirements}


def imported_distributions(folder):
    modules = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module.partition(".")[0])
    owners = packages_distributions()
    foreign = modules - sys.stdlib_module_names - {"kee"}
    return {canonicalize_name(min(owners.get(module, [module]), key=len)) for module in foreign}


@pytest.fixture(scope="module")
def unpacked_sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(folder))
    with tarfile.open(sdist) as archive:
        archive.extractall(folder, filter="data")
    return folder / f"kee-{PROJECT['version']}"


def test_a_wheel_from_the_sdist_has_one_import_name_with_all_its_files(unpacked_sdist, tmp_path):
    (wheel,) = WheelBuilder(str(unpacked_sdist)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        held = set(archive.namelist())
    metadata = {name for name in held if name.startswith(f"kee-{PROJECT['version']}.dist-info/")}
    assert held - metadata == files_under("kee")
    assert "kee/py.typed" in held
    licences = {"LICENSE", *(name for name in held - metadata if name.endswith(".LICENSE"))}
    assert {name.partition("/licenses/")[2] for name in metadata} >= licences


def test_the_sdist_holds_the_tests_and_the_manual_and_nothing_stray(unpacked_sdist):
    assert all((unpacked_sdist / name).exists() for name in files_under("tests") | files_under("docs"))
    assert {path.name for path in unpacked_sdist.iterdir()} == {
        *("kee", "tests", "docs", "benchmarks", ".ci", ".gitignore", "Makefile", "docker-compose.yml"),
        *("pyproject.toml", "PKG-INFO", "README.md", "CHANGELOG.md", "LICENSE"),
    }


def test_the_dependencies_are_those_that_the_code_uses():
    declared = names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["mine"])
    assert imported_distributions("kee") == declared - NOT_IMPORTED.keys()


def test_the_version_is_printed_and_has_its_changes_listed(cli):
    assert version("kee") in cli.text("--version")
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"(?m)^## (.*)", changelog)[1] == PROJECT["version"]


def test_the_licence_credits_all_data_that_is_shipped_or_downloaded():
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    shipped = {path for path in (ROOT / "kee/data").iterdir() if path.is_file()}
    assert shipped == {
        path for name in re.findall(r"kee/data/[\w*.-]*\w", licence) for path in ROOT.glob(name)
    }
    credits = licence.partition("does not ship")[2].lower().replace("-", "")
    assert [name for name in CATALOGUE if not re.search(rf"\b{name.partition('-')[0]}", credits)] == []
