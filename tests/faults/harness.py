"""Commands run in forks of this process, where a case costs no imports, and what they leave on disk."""

import ctypes
import gc
import hashlib
import json
import os
import re
import resource
import shlex
import shutil
import signal
import sys
import time
import traceback
import warnings
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from kee import Workspace
from kee.cli import main
from kee.graph.fact_files import read_facts
from kee.records import load_arrays, read_record

ROUNDS = int(os.environ.get("KEE_TEST_ROUNDS", "1"))
SMALL_DISK = os.environ.get("KEE_TEST_SMALL_DISK")
"""A file system of a few megabytes, such as a tmpfs, to fill. Without one, a file's size is capped."""
EDGES = "MATCH (a)-[r]->(b) RETURN r.kb AS kb, a.name AS head, type(r) AS relation, b.name AS tail"
_CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod", "shutil.rmtree", "sqlite3.connect"}


@dataclass
class Outcome:
    code: int
    output: str
    errors: str
    seconds: float

    @property
    def killed(self):
        return self.code == -signal.SIGKILL

    def refusal(self):
        """The one line that it ended with."""
        assert self.code == 1, (self.code, self.errors)
        assert "Traceback" not in self.errors, self.errors
        lines = self.errors.splitlines()
        assert [line for line in lines if line.startswith("Error")] == lines[-1:], self.errors
        return lines[-1]


class Fork:
    """`kee COMMAND` on ./workspace. `prepare` runs first, in the fork."""

    def __init__(self, command, prepare=None):
        pipes, self._began = [os.pipe(), os.pipe()], time.perf_counter()
        with warnings.catch_warnings(action="ignore"):  # Python warns of a fork beside idle threads
            self.pid = os.fork()
        if not self.pid:
            os._exit(_run(command, prepare, [write for _, write in pipes]))
        for _, write in pipes:
            os.close(write)
        self._pipes = [read for read, _ in pipes]

    def kill_after(self, seconds):
        time.sleep(seconds)
        os.kill(self.pid, signal.SIGKILL)
        return self

    def is_running(self):
        return psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE

    def wait(self):
        texts = []
        for pipe in self._pipes:
            with os.fdopen(pipe, errors="replace") as stream:
                texts.append(stream.read())
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return Outcome(code, *texts, time.perf_counter() - self._began)


def _run(command, prepare, pipes):
    try:
        gc.freeze()  # a collection would copy every page of the parent
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(300)  # a lock that lingers fails the test, where it would hang it
        for number, (name, pipe) in enumerate(zip(("stdout", "stderr"), pipes, strict=True), 1):
            os.dup2(pipe, number)
            setattr(sys, name, os.fdopen(number, "w", buffering=1, closefd=False))
        if prepare:
            prepare()
        main([*shlex.split(command), "--workspace", "workspace", "--json"], "kee")
    except SystemExit as ended:
        return ended.code
    except BaseException:
        traceback.print_exc()
    return 70


def run(command, prepare=None):
    outcome = Fork(command, prepare).wait()
    assert outcome.code == 0, (outcome.code, outcome.errors)
    return outcome


def at_each_change(act):
    """Call `act(number)` before each change to a file or folder in the working folder."""
    here, count = str(Path.cwd()), 0

    def watch(event, arguments):
        nonlocal count
        writes = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writes and not isinstance(arguments[0], int):
            path = os.fsdecode(arguments[0])
            if path.startswith(here) or not path.startswith("/"):
                act(count := count + 1)

    sys.addaudithook(watch)


def dying_at(step):
    return lambda: at_each_change(lambda number: number == step and os.kill(os.getpid(), signal.SIGKILL))


def counting():
    at_each_change(lambda number: os.write(2, b"\1"))


@contextmanager
def room_for(size):
    """Yields what a fork must do to find only `size` bytes free."""
    if not SMALL_DISK:
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        return
    disk, ballast = shutil.disk_usage(SMALL_DISK), Path(SMALL_DISK, "ballast")
    assert disk.total <= 1 << 28, "KEE_TEST_SMALL_DISK names a disk that is too large to fill"
    try:
        with suppress(OSError):
            ballast.write_bytes(bytes(max(0, disk.free - size)))
        yield None
    finally:
        ballast.unlink()


def nothing_lingers():
    """Whether, before long, no other process works in the working folder."""
    others = [one for one in psutil.process_iter(["cwd"]) if one.info["cwd"] == str(Path.cwd())]
    others = [one for one in others if one.pid != os.getpid()]
    deadline = time.monotonic() + 30
    for other in others:
        with suppress(psutil.NoSuchProcess):
            while other.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.05)
    return True


def as_an_ordinary_user():
    """Root gives up its right to pass over permissions."""
    if os.geteuid() == 0:
        header, no_rights = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, no_rights) == 0


def files():
    """Each file and draft under the working folder, with what tells whether it was written again."""
    found = (path for path in Path().rglob("*") if path.is_file() or path.name.startswith(".draft"))
    return {path: (status.st_ino, status.st_mtime_ns) for path in found for status in [path.stat()]}


def names(paths):
    """Without the locks, which are empty and stay, and without hashes and random names."""
    kept = (path for path in paths if path.suffix != ".lock" or path.name.startswith(".draft"))
    return sorted((re.sub("[0-9a-f]{16}", "#", str(path)), path.parent) for path in kept)


def state():
    """Each thing that a user keeps, opened as kee opens it. Caches, checkpoints and clocks are left out."""
    found, workspace = {}, Workspace("workspace", "embedded")
    for path in files():
        if any(part[0] == "." or part in ("cache", "tokens", "work") for part in path.parts):
            continue
        if path.suffix == ".parquet":
            found[path] = read_facts(path).to_pylist()
        elif path.parts[:2] == ("workspace", "models"):
            if path.suffix == ".json" and "arrays" in read_record(path, ""):
                fingerprint = load_arrays(path, "")[1]["arrays"]
                found |= {} if "checkpoint" in str(path) else {path: fingerprint}
        elif path.parent.name == "cells":
            found |= {(path, key): test for key, test in read_record(path, "")["tests"].items()}
        elif path.name == "results.json":
            found[path] = json.loads(path.read_text())["scores"]
        elif path.suffix == ".html":
            found[path] = path.read_text().rstrip().endswith("</html>") or path.read_text()
        else:
            found[path] = hashlib.sha256(path.read_bytes()).hexdigest()
    facts = [
        (path.stem, fact["head"], fact["relation"], fact["tail"])
        for path in Path("workspace/knowledge").glob("*.parquet")
        for fact in found[path]
    ]
    with workspace._connect() as graph:
        assert sorted(tuple(row.values()) for row in graph.run(EDGES).to_pylist()) == sorted(facts)
    assert bool(workspace.paths("cat", "owl").paths) == any(kb == "thesaurus" for kb, *_ in facts)
    return found
