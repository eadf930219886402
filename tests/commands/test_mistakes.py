"""Wrong values for every option of every command, and for every argument of every method.

Each gives a result or one clear line, and never costs a file. The default run takes a seeded share of the
values; KEE_TEST_ROUNDS=10 takes all.
"""

import inspect
import json
import os
import random
import re
import shutil
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner

from kee import KeeError, Workspace
from kee.cli import main

SHARE = int(os.environ.get("KEE_TEST_ROUNDS", 1)) / 10
STORY = {"story": "The cat ate.", "question": "Who ate?", "choices": ["cat", "dog"], "answer": 0}
FILES = {
    "corpus.txt": "The cat and the dog ate the corn and the owl saw it.\n" * 20,
    "own.csv": "head,relation,tail\ncat,Synonym,owl\ndog,RelatedTo,corn\n",
    "pairs.tsv": "cat\towl\t9\ndog\tcorn\t1\ncat\tdog\t5\n",
    "vectors.txt": "cat 1 0\nowl 0 1\ndog 1 1\n",
    "rule.cypher": "RETURN 'cat' AS head, 'dog' AS tail",
    "stories.jsonl": json.dumps(STORY),
    "run.toml": "[train]\ncorpus = 'corpus.txt'\nkb = 'none'\ndim = 2\nepochs = 1\n[models.run]",
    "grid.toml": "seeds = 1\ncorpora.a = 'corpus.txt'\ntrain.dim = 2\nevaluate.datasets = 'pairs.tsv'",
    "folder/note.txt": "The cat saw the owl.",
}
SCORED = {"dataset": "pairs.tsv"}
CALLS = {
    "answer": {"story": "corpus.txt", "question": "Who?", "choices": ["a", "b"], "solver": "elirf"},
    "audit": {},
    "constraints": {"out": "out.txt", "hold_out": ["pairs.tsv"], "rules": ["rule.cypher"]},
    "evaluate": {**SCORED, "causes": False},
    "experiment": {"recipe": "grid.toml", "out": "results"},
    "explain": {"id": "1", **SCORED},
    "export": {"out": "out.txt"},
    "fit": {"dataset": ["starter"], "hidden": 1, "epochs": 1},
    "ingest": {"kb": "own", "source": "own.csv"},
    "mine": {"corpus": ["corpus.txt"], "out": "out.tsv", "threads": 1},
    "neo4j start": {},
    "neo4j status": {},
    "neo4j stop": {},
    "paths": {"start": "cat", "end": "owl"},
    "pipeline": {"recipe": "run.toml"},
    "query": {"cypher": "RETURN 0.0 / 0.0 AS undefined, [1.0 / 0.0] AS endless"},
    "resolve": {"text": "Tom met Bob. He left.", "solver": "salience"},
    "retrofit": {"vectors": ["vectors.txt"], "kb": "none", "model": "new"},
    "similar": {"word": "cat"},
    "stats": {},
    "train": {"corpus": ["corpus.txt"], "kb": "none", "model": "new", "dim": 2, "epochs": 1, "threads": 1},
}
OTHER_SOLVERS = [
    ("fit", {"solver": "reader", "dataset": ["stories.jsonl"]}, ()),
    ("fit", {"solver": "lm", "hidden": [], "backbone": "folder"}, ("backbone", "device")),
    ("answer", {"solver": "lm-reader", "backbone": "folder"}, ("backbone", "device")),
    ("resolve", {"solver": "hybrid", "backbone": "folder"}, ("backbone", "device")),
    ("evaluate", {"solver": "ussm", "dataset": "starter"}, ("against", "model", "report")),
]
METHODS = {name.replace(" ", "_"): call for name, call in CALLS.items()} | {
    "fit_is_current": CALLS["fit"],
    "ingest_is_current": CALLS["ingest"],
    "path_finder": {},
    "resolve_files": {"files": ["corpus.txt"], "solver": "salience"},
    "resolver": {"solver": "salience"},
    "vectors": {},
}

NEVER_A_NUMBER = ["", "x", "nan", "inf", "1,5", "-7"]
NUMBERS = [*NEVER_A_NUMBER, "0", "9" * 30, "1e308"]
PLACES = [
    "absent/a.txt",
    "folder",
    "corpus.txt",
    "corpus.txt/a",
    "locked/a",
    "loop",
    "broken",
    "secret",
    "~nobody$/a",
]
TEXTS = ["", " ", "..", "caf\udce9", "x" * 5000, "a\nb", "😀", "a,b=c", "%s {0} '\"\\*[", "hex", *PLACES]
OBJECTS = [None, True, 0, -1, 10**30, 1.5, float("nan"), np.int64(2), b"cat", "", "a\0b", "\ud83d", object()]
OBJECTS += [Path("corpus.txt"), Path("folder"), [], [None], ["cat", 1], {"cat"}, {"cat": None}, {1: 1}]


def commands(group=main, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(commands())


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mistakes")
    (folder / "folder").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    workspace = Workspace(folder / "kee-workspace", "embedded")
    workspace.ingest("own", folder / "own.csv")
    workspace.train(folder / "corpus.txt", dim=4, epochs=1, threads=1)
    workspace.fit("elirf", folder / "stories.jsonl", epochs=1, hidden=2, threads=1)
    return folder


@pytest.fixture(autouse=True)
def desk(prepared, tmp_path, monkeypatch):
    """A copy of the prepared folder, with no network and no Java."""

    def refuse(*arguments, **options):
        raise OSError("no network in this test")

    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "desk"))
    Path("locked").mkdir(0o500)
    Path("secret").touch(0)
    Path("loop").symlink_to("loop")
    Path("broken").symlink_to("absent/b")
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setenv("PATH", "")
    for name in ("KEE_WORKSPACE", "JAVA_HOME"):
        monkeypatch.delenv(name, raising=False)


def stored():
    patterns = ("models/*/*.json", "knowledge/*.parquet")
    return {path: path.read_bytes() for one in patterns for path in Path("kee-workspace").glob(one)}


def run(name, call, as_json=True):
    """The exit status. `call` holds the values by the names of click's parameters."""
    options, arguments = [], []
    for parameter in COMMANDS[name].params:
        value = call.get(parameter.name, [])
        for one in value if isinstance(value, list) else [value]:
            if isinstance(parameter, click.Argument):
                arguments.append(one)
            elif parameter.is_flag:
                options += parameter.opts if one else parameter.secondary_opts
            else:
                options.append(f"{parameter.opts[0]}={one}")
    before = stored()
    result = CliRunner().invoke(
        main,
        [*name.split(), *["--json"] * as_json, *options, "--", *arguments],
        prog_name="kee",
        catch_exceptions=False,
    )
    if result.exit_code:
        line = result.stderr.splitlines()[-1]
        assert line.startswith("Error: ") and len(line) < 1100 and not result.stdout, result.output
        assert stored() == before, line
    elif as_json:
        json.loads(result.stdout, parse_constant=pytest.fail)
    return result.exit_code


def changed_files():
    """Those of the user's files that no longer hold what they did. They are put back."""
    changed = [file for file, text in FILES.items() if Path(file).read_bytes() != text.encode()]
    for file in changed:
        Path(file).write_text(FILES[file])
    return changed


def sweep(attempt, call, cases):
    """Reports all the faults, since one often hides the next."""
    chance, faults = random.Random(str(call)), []
    for key, value in (case for case in cases if chance.random() < SHARE):
        try:
            attempt(key, value)
        except (Exception, pytest.fail.Exception) as error:
            faults.append(f"{key}={value!r:.40}: {error!r:.200}")
        # To write over a file that the call does not read is the user's own wish.
        lost = [file for file in changed_files() if key not in ("out", "report") or file in str(call)]
        faults += [f"{key}={value!r:.40} changed {file}" for file in lost]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("name", "change", "only"),
    [*((name, {}, ()) for name in COMMANDS), *OTHER_SOLVERS],
    ids=[*COMMANDS, *(f"{name} {change['solver']}" for name, change, _ in OTHER_SOLVERS)],
)
def test_any_value_of_any_option(name, change, only):
    call, chance = CALLS[name] | change, random.Random(0)
    options = [one for one in COMMANDS[name].params if not getattr(one, "is_flag", False)]
    options = [one for one in options if one.name in only or not only]
    numeric = {one.name for one in options if one.type in (click.INT, click.FLOAT)}

    def attempt(key, value):
        status = run(name, call | {key: value}, as_json=chance.random() < 0.5)
        assert status or key not in numeric or value not in NEVER_A_NUMBER, "accepted"

    cases = [(one.name, value) for one in options for value in (NUMBERS if one.name in numeric else TEXTS)]
    sweep(attempt, call, cases)


@pytest.mark.parametrize("name", [name for name in dir(Workspace) if not name.startswith("_")])
def test_any_value_of_any_argument(name):
    method = getattr(Workspace(), name)

    def attempt(key, value):
        with suppress(KeeError):
            result = method(**{**METHODS[name], key: value})
            if isinstance(result, AbstractContextManager):
                with result:
                    pass
            elif isinstance(result, Iterator):
                list(result)

    parameters = inspect.signature(method).parameters.values()
    keys = {one.name for one in parameters if one.kind != one.VAR_KEYWORD} | {"unheard_of"}
    if name in COMMANDS and any(one.kind == one.VAR_KEYWORD for one in parameters):
        keys |= {one.name for one in COMMANDS[name].params if one.expose_value}
    sweep(attempt, METHODS[name], [(key, value) for key in sorted(keys) for value in OBJECTS])


# The other two need spaCy's model and Java.
@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"mine", "neo4j start"}))
def test_the_calls_that_are_varied_succeed_in_a_folder_of_any_name(name):
    """Its name is in Latin-1, and so no text."""
    folder = Path("caf\udce9 [1] *")
    folder.mkdir()
    for file in FILES.keys() - {"folder/note.txt"}:
        shutil.copy(file, folder)

    def moved(value):
        if isinstance(value, list):
            return list(map(moved, value))
        return str(folder / value) if value in (*FILES, "out.txt") else value

    assert run(name, {key: moved(value) for key, value in CALLS[name].items()}) == 0


@pytest.mark.parametrize("variable", ["KEE_DATA", "KEE_GRAPH", "KEE_WORKSPACE"])
def test_any_value_of_any_variable(variable, monkeypatch):
    def attempt(name, value):
        monkeypatch.setenv(variable, value)
        run(name, CALLS[name] | {"dataset": "absent.tsv"})

    sweep(attempt, {}, [(name, value) for name in ("evaluate", "ingest", "paths") for value in TEXTS])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("train", ""), "It is empty"),
        (("train", "corpus.txt", "--kb", ""), "kb is empty"),
        (("answer", "--story", "my/first story.txt", "--question", "Who?"), "does not exist"),
        (("evaluate", "--dataset", "corpus.txt"), "read as word pairs"),
        (("stats", "--workspace", "caf\udce9"), "not characters"),
        (("stats", "--workspace", "corpus.txt"), "not a folder"),
        (("mine", "corpus.txt", "--out", "folder/../corpus.txt"), "also an input"),
        (("constraints", "--hold-out", "pairs.tsv", "--out", "pairs.tsv"), "also an input"),
        (("export", "--out", "kee-workspace/models/default/model.json"), "the workspace's own files"),
        (("evaluate", "--dataset", "pairs.tsv", "--report", "loop/a"), "Cannot write"),
        (("pipeline", "loop"), "no recipe"),
        (("--jsno",), "Did you mean"),
    ],
)
def test_a_mistake_is_named(cli, arguments, message):
    assert message in cli.error(*arguments)


def test_the_api_says_what_it_wants_and_takes_what_is_meant():
    workspace = Workspace()
    for call, message in (
        (lambda: Workspace(3), "path is 3. Give a string or a path or None"),
        (lambda: workspace.similar(["cat"]), "word is ['cat']. Give a string"),
        (lambda: workspace.similar("cat", topn=3), "It takes word, other, model, top"),
        (lambda: workspace.train([None]), "An item of corpus is None"),
        (lambda: workspace.evaluate(dataset="x" * 5000), "File name too long"),
    ):
        with pytest.raises(KeeError, match=re.escape(message)):
            call()
    texts = Path().glob("corpus.*")
    assert workspace.train(texts, {"own"}, dim=np.int64(2), epochs=1, preset="Paper").constraints
    with workspace.resolver("salience") as resolver:
        assert [one.text for one in resolver.resolve("Tom left.")] == ["Tom left."]
