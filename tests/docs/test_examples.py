"""Does what each page says, block by block from the top, in this process.

The README and the guides start with nothing but their own files, and must print what they show. The other
pages start with a reader's files and a small workspace. Downloads have stand-ins, and none is made.
"""

import io
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from docs.pages import GUIDES, PAGES, README, ROOT, TOPICS
from docs.reference import COMMANDS

from docs import stand_ins
from kee import Workspace
from kee.cli import main

NOT_RUN = {
    r"python3 -m venv|source |pip install|uv |python -m spacy download": "installs; see .ci/install",
    r"make |pytest|\.ci/": "runs the checks themselves",
    r"(KEE_DATA=\S+ )?python benchmarks/": "takes minutes, on large data",
    r"torchrun ": "needs other machines",
    r"kee pipeline full|kee experiment paper|kee retrofit en_core_web_lg": "needs large downloads",
    r"kee neo4j (start|stop)|export KEE_GRAPH=bolt": "takes fixed ports, so the suite's own server stands in",
}
SHORTENED = {
    "kee experiment study.toml --out study": "--seeds 2 --corpus wikipedia=gensim:lee_background.cor "
    "--source wordnet=$KEE_DATA/wordnet31.zip"
}
CYPHER_RUN_ELSEWHERE = {"docs/neo4j.md": "tests/graph/test_browser.py"}


def is_run(words):
    return not any(re.match(pattern, " ".join(words)) for pattern in NOT_RUN)


def outline(text):
    """Without spacing and measured figures, which vary with the CPU."""
    return " ".join(re.sub(r"[-+]?\d+\.\d+|\d+%", "#", text).split())


class Reader:
    def __init__(self, request, compares):
        self._fixture, self._compares, self._names = request.getfixturevalue, compares, {}

    def follow(self, page):
        for block in page.blocks:
            if block.file:
                Path(block.file).write_text(block.text, encoding="utf-8")
        for block in page.blocks:
            if block.language in ("sh", "console"):
                for words, shown in block.commands():
                    self._compare(self._command(words), shown)
            elif block.language == "python":
                self._python(block.text)
            elif block.language == "toml" and not any(block.file in words for words in page.commands):
                self._recipe(block.text)
            elif block.language == "cypher" and page.name not in CYPHER_RUN_ELSEWHERE:
                self._cypher(block.text)

    def _compare(self, printed, shown):
        for line in shown if self._compares else ():
            assert line == "..." or outline(line) in outline(printed), printed

    def _command(self, words):
        patch = self._fixture("monkeypatch")
        if words == ["kee", "pipeline"]:
            _take_workspace_of(self._fixture("starter"))
        if words[:3] == ["kee", "neo4j", "start"]:
            self._fixture("browser")
        if not is_run(words):
            return ""
        match words:
            case ["export", setting]:
                return patch.setenv(*setting.split("=", 1))
            case ["unset", name]:
                return patch.delenv(name)
            case [*command, ">", file]:
                return Path(file).write_text(self._command(command), encoding="utf-8")
            case ["kee", "mine", *_]:
                _need("en_core_web_sm")
        added = SHORTENED.get(" ".join(words), "").split()
        return self._piped(words + [os.path.expandvars(word) for word in added])

    def _piped(self, words):
        start = max((index + 1 for index, word in enumerate(words) if word == "|"), default=0)
        stdin, words = self._piped(words[: start - 1]) if start else "", words[start:]
        if words[0] != "kee":
            return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout
        result = CliRunner().invoke(main, words[1:], stdin, prog_name="kee", catch_exceptions=False)
        assert result.exit_code == 0, f"{shlex.join(words)}\n{result.stderr}"
        return result.stdout

    def _python(self, code):
        if re.search(r'\.pipeline\(("starter")?\)', code):
            _take_workspace_of(self._fixture("starter"))
        if "import spacy" in code:
            _need("spacy")
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, self._names)
        self._compare(printed.getvalue(), re.findall(r"print\(.*\)  # (.*)", code))

    def _recipe(self, text):
        Path("recipe.toml").write_text(text, encoding="utf-8")
        is_grid = "[corpora]" in text
        self._piped(f"kee {'experiment --out grid' if is_grid else 'pipeline'} recipe.toml".split())

    def _cypher(self, query):
        if "chosen(" in query:
            Path("rules.cypher").write_text(query, encoding="utf-8")
            assert Workspace().constraints("ruled.txt", rules=["rules.cypher"]).rules
        else:
            assert Workspace().query(query)


def _take_workspace_of(starter):
    shutil.rmtree("kee-workspace", ignore_errors=True)
    shutil.copytree(starter.workspace, "kee-workspace")


def _need(package):
    if not find_spec(package):
        pytest.skip(f"the rest of this page needs {package}")


@pytest.fixture(scope="module", autouse=True)
def _loopback_only():
    look_up = socket.getaddrinfo

    def checked(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"An example would download from {host}. Give it a stand-in.")
        return look_up(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", checked)
        yield


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    stand_ins.write_downloads(folder)
    stand_ins.write_backbones(folder / "hub")
    return folder


@pytest.fixture(scope="module")
def own_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own-files")
    stand_ins.write_own_files(folder)
    workspace = Workspace(folder / "kee-workspace", "embedded")
    workspace.ingest("thesaurus", folder / "thesaurus.csv")
    for model, kb in ("text-only", "none"), ("default", "all"):
        workspace.train(folder / "corpus.txt", kb, model=model, dim=8, threads=1)
        workspace.fit(model=model, hidden=2, epochs=1, pairs=20)
    return folder


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    """Made once, so that each page's own `kee pipeline` finds its stages up to date."""
    workspace = Workspace(tmp_path_factory.mktemp("starter") / "kee-workspace", "embedded")
    return workspace.pipeline()


@pytest.fixture
def here(downloads, tmp_path, monkeypatch):
    """The reader's folder, and the current one."""
    monkeypatch.chdir(shutil.copytree(downloads / "hub", tmp_path / "here"))
    monkeypatch.delenv("KEE_WORKSPACE")
    monkeypatch.setenv("KEE_DATA", str(downloads))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return Path.cwd()


@pytest.mark.parametrize("page", [README, *GUIDES], ids=str)
def test_a_guide_works_from_nothing_and_prints_what_it_shows(page, request, here):
    Reader(request, compares=True).follow(page)


@pytest.mark.parametrize("page", TOPICS, ids=str)
def test_the_examples_of_a_page_run(page, request, here, own_files):
    shutil.copytree(own_files, here, dirs_exist_ok=True)
    Reader(request, compares=False).follow(page)


def test_the_starter_gains_from_knowledge_and_its_advice_works(cli, starter, here):
    simlex = {score.model: score.score for score in starter.scores if "simlex" in score.dataset}
    assert simlex["default"] > simlex["text-only"] + 0.1 > 0.1

    _take_workspace_of(starter)
    output = cli.text("pipeline")
    assert "This is a small run" in output
    assert "not held out" not in output
    advice = [shlex.split(line, comments=True) for line in output.partition("Try next:\n")[2].splitlines()]
    assert advice
    for _kee, *arguments in filter(is_run, advice):
        assert cli.text(*arguments).strip()


UNRUN = [words for page in PAGES for words in page.commands if not is_run(words)]


@pytest.mark.parametrize("words", UNRUN, ids=" ".join)
def test_a_command_that_is_not_run_is_well_formed(words, cli, monkeypatch):
    for command in COMMANDS.values():
        monkeypatch.setattr(command, "callback", None)
    match [word for word in words if not re.match(r"[A-Z_\d]+=", word)]:
        case ["kee", *arguments]:
            cli.text(*arguments)
        case ["torchrun", *_]:
            cli.text(*words[words.index("kee") + 1 :])
        case ["make", *targets]:
            subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, check=True, capture_output=True)
        case ["python", script, *arguments] if script.endswith(".py"):
            source = (ROOT / script).read_text(encoding="utf-8")
            assert all(f'"{word}"' in source for word in arguments if word.startswith("--"))


def test_every_exception_is_still_needed():
    commands = [" ".join(words) for page in PAGES for words in page.commands]
    for pattern in [*NOT_RUN, *SHORTENED]:
        assert any(re.match(pattern, command) for command in commands), pattern
