"""Real processes, whose streams are closed, full, or unable to spell."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RESOLVE = [sys.executable, "-m", "kee", "resolve", "--solver", "salience"]


@pytest.fixture(autouse=True)
def _buffered(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def run(*arguments, **options):
    done = subprocess.run([*RESOLVE, *arguments], stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr.splitlines()


def test_a_reader_that_has_left_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert run("--help", stdout=pipe) == (1, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_stdout_gets_one_line():
    with Path("/dev/full").open("w") as full:
        status, (line,) = run("--help", stdout=full)
    assert status == 1 and "No space left" in line


def test_a_closed_stdin_gets_one_line():
    status, (line,) = run(preexec_fn=lambda: os.close(0))
    assert status == 2 and "Nothing is piped" in line


def test_a_terminal_that_cannot_spell_a_name_gets_its_code(tmp_path):
    with (tmp_path / "out").open("w") as out:
        environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
        assert run("--rewrite", "Zoë met Łukasz.", stdout=out, env=environment) == (0, [])
    assert (tmp_path / "out").read_bytes() == b"Zo\xeb met \\u0141ukasz.\n"


def test_ctrl_c_gets_one_line():
    with subprocess.Popen(RESOLVE, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b" " * (1 << 20))  # more than a pipe holds, so it is by now reading
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert (process.stderr.read().count(b"\n"), process.wait()) == (1, 130)
