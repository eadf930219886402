"""A run's state, on disk: the sentences still to parse and the pairs found so far.

SQLite keeps memory flat, and makes each batch one transaction, so a killed run resumes exactly.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from kee.errors import KeeError
from kee.ingest.mining.extraction import Extraction
from kee.storage import remove

_SCHEMA = """
DROP TABLE IF EXISTS run; DROP TABLE IF EXISTS batch; DROP TABLE IF EXISTS word; DROP TABLE IF EXISTS pair;
CREATE TABLE run (key TEXT, totals TEXT);
CREATE TABLE batch (id INTEGER PRIMARY KEY, sentences TEXT);
CREATE TABLE word (name TEXT PRIMARY KEY, count INTEGER);
CREATE TABLE pair (
    cause TEXT, cause_role TEXT, effect TEXT, effect_role TEXT, example TEXT, count INTEGER,
    PRIMARY KEY (cause, cause_role, effect, effect_role)
);
"""
_COUNT_WORD = "INSERT INTO word VALUES (?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count"
# The shortest example is kept, so that the order in which batches finish changes nothing.
_COUNT_PAIR = """
INSERT INTO pair VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1, example = iif(
    (length(excluded.example), excluded.example) < (length(example), example), excluded.example, example)
"""
_PAIRS = """
WITH common AS (SELECT name FROM word ORDER BY count DESC, name LIMIT ?),
    kept AS (SELECT * FROM pair WHERE cause IN common AND effect IN common),
    causes AS (SELECT cause, sum(count) AS total FROM kept GROUP BY cause),
    effects AS (SELECT effect, sum(count) AS total FROM kept GROUP BY effect)
SELECT cause, cause_role, effect, effect_role, count,
    1.0 * causes.total * effects.total / (SELECT sum(count) FROM kept), example
FROM kept JOIN causes USING (cause) JOIN effects USING (effect)
ORDER BY cause, count DESC, effect, cause_role, effect_role
"""


class Tally:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def totals(self, key: str) -> dict[str, int] | None:
        """What `start` stored, if it was given the same key."""
        self._database.execute("CREATE TABLE IF NOT EXISTS run (key TEXT, totals TEXT)")
        found = self._database.execute("SELECT totals FROM run WHERE key = ?", [key]).fetchone()
        return json.loads(found[0]) if found else None

    def start(self, key: str, batches: Iterable[list[str]], totals: Counter[str]) -> None:
        """Forget any earlier run. `totals` is read once `batches` is exhausted."""
        self._database.executescript(_SCHEMA)
        with self._database:
            for batch in batches:
                self._database.execute("INSERT INTO batch (sentences) VALUES (?)", ["\n".join(batch)])
            self._database.execute("INSERT INTO run VALUES (?, ?)", [key, json.dumps(totals)])

    def waiting(self) -> list[int]:
        return [batch for (batch,) in self._database.execute("SELECT id FROM batch")]

    def sentences(self, batch: int) -> list[str]:
        [(text,)] = self._database.execute("SELECT sentences FROM batch WHERE id = ?", [batch])
        return str(text).split("\n")

    def finish(self, batch: int, found: list[Extraction], seen: Counter[str]) -> None:
        with self._database:
            self._database.executemany(_COUNT_PAIR, found)
            self._database.executemany(_COUNT_WORD, seen.items())
            self._database.execute("DELETE FROM batch WHERE id = ?", [batch])

    def pairs(self, words: int) -> Iterator[tuple[Any, ...]]:
        """Cause, its role, effect, its role, count, the count that chance would give, and example."""
        return self._database.execute(_PAIRS, [words if 0 < words < 2**62 else -1])


def forget_tally(path: Path) -> None:
    """SQLite leaves the journal of a database that is deleted while it is open."""
    for file in (path, Path(f"{path}-journal")):
        remove(file)


@contextmanager
def open_tally(path: Path) -> Iterator[Tally]:
    try:
        # joblib asks for the next batch from a thread of its own.
        with closing(
            sqlite3.connect(path, timeout=0, check_same_thread=False, cached_statements=0)
        ) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            yield Tally(database)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise KeeError(
                f"Another `kee mine` is using {path}. Wait for it, or choose another --out."
            ) from None
        raise KeeError(
            f"Cannot keep progress in {path} ({error}). Free some space, delete it, or choose another --out."
        ) from None
