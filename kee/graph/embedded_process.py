"""Users' queries run in a process of their own, which a line of JSON asks and answers.

Ladybug's own limits and Ctrl-C do not reach its parser, or functions such as range(). Only an exit does.
"""

import json
import os
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from kee.errors import KeeError
from kee.graph.embedded_dialect import Reader, plain
from kee.graph.embedded_file import open_file
from kee.graph.results import NARROW, TOO_MANY_ROWS
from kee.limits import MAX_QUERY_BYTES, MAX_QUERY_ROWS, MAX_QUERY_SECONDS

_WATCH_SECONDS = 0.05


class QueryProcess:
    """It starts at once, to be ready sooner, and ends with `close` or with its owner."""

    def __init__(self) -> None:
        self._bytes = min(MAX_QUERY_BYTES, psutil.virtual_memory().total // 2)
        self._too_large = f"The query needs over {self._bytes / (1 << 30):.3g} GiB of memory. {NARROW}"
        self._turn = threading.Lock()
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        )
        self.close = weakref.finalize(self, _end, self._process)

    def open(self, path: Path, relations: Sequence[str]) -> "QueryProcess":
        """This process or, if it has ended, a new one. Raises RuntimeError if the file cannot be opened."""
        process = self if self.alive else QueryProcess()
        if process._exchange(str(path), relations, os.getpid(), self._bytes * 3 // 4) is None:
            raise RuntimeError(f"ladybug cannot read {path.name}")
        return process

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def rows(self, cypher: str) -> tuple[list[str], list[list[Any]]]:
        """The names of the columns, and plain values."""
        answered = threading.Event()
        with self._turn, ThreadPoolExecutor(1) as watcher:
            verdict = watcher.submit(self._watch, answered)
            try:
                answer = self._exchange(cypher, MAX_QUERY_ROWS, self._too_large)
            finally:
                answered.set()
        if not isinstance(answer, list):
            raise KeeError(answer or verdict.result())
        return answer[0], answer[1]

    def _exchange(self, *question: Any) -> Any:
        """None if the process ends instead."""
        answer = b""
        try:
            with suppress(OSError, ValueError):  # a pipe that is broken or closed
                _send(self._process.stdin, question)
                answer = self._process.stdout.readline()
        finally:
            if not (whole := answer.endswith(b"\n")):
                self.close()
        return json.loads(answer) if whole else None

    def _watch(self, answered: threading.Event) -> str:
        deadline = time.monotonic() + MAX_QUERY_SECONDS
        with suppress(psutil.Error):
            while not answered.wait(_WATCH_SECONDS):
                slow = time.monotonic() > deadline
                if slow or psutil.Process(self._process.pid).memory_info().rss > self._bytes:
                    self._process.kill()
                    return (
                        f"The query ran for over {MAX_QUERY_SECONDS} s. {NARROW}" if slow else self._too_large
                    )
        return f"The query crashed the engine. {NARROW}"


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


def _send(stream: Any, message: Any) -> None:
    stream.write(json.dumps(message).encode() + b"\n")
    stream.flush()


def _serve() -> None:
    path, relations, owner, buffer_bytes = json.loads(sys.stdin.buffer.readline())

    def follow() -> None:
        while os.getppid() == owner:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    reader = Reader(open_file(Path(path), buffer_bytes=buffer_bytes), relations)
    _send(sys.stdout.buffer, True)
    for question in sys.stdin.buffer:
        _send(sys.stdout.buffer, _answer(reader, *json.loads(question)))


def _answer(reader: Reader, cypher: str, most_rows: int, too_large: str) -> Any:
    try:
        # No parameters: with them ladybug holds the interpreter's lock, and `follow` would never run.
        with reader.execute(cypher, {}) as result:
            if result.get_num_tuples() > most_rows:
                return TOO_MANY_ROWS
            return result.get_column_names(), [list(map(plain, row)) for row in result]
    except KeeError as error:
        return str(error)
    except MemoryError:
        return too_large


if __name__ == "__main__":
    _serve()
