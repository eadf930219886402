"""The SQLite database that conceptnet-lite builds, read without that package."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pyarrow as pa

from kee.errors import KeeError
from kee.facts import Reading, make_facts, merge
from kee.ingest.conceptnet import OTHER_LANGUAGE, WEB_LINK, weighted_facts
from kee.progress import SILENT, Progress

# CROSS JOIN fixes the order, so that only the language's own concepts and their edges are visited.
_EDGES = """
SELECT head.text, edge.relation_id, tail.text, edge.etc
FROM language
CROSS JOIN label head ON head.language_id = language.id
CROSS JOIN concept start ON start.label_id = head.id
CROSS JOIN edge ON edge.start_id = start.id
CROSS JOIN concept finish ON finish.id = edge.end_id
CROSS JOIN label tail ON tail.id = finish.label_id AND tail.language_id = language.id
WHERE language.name = ?
"""
_WEB_LINKS = (
    "SELECT count(*) FROM edge WHERE relation_id = (SELECT id FROM relation WHERE name = 'external_url')"
)


def is_sqlite(start: str) -> bool:
    return start.startswith("SQLite format 3")


def read_conceptnet_lite(path: Path, language: str, progress: Progress = SILENT) -> Reading:
    parts, skipped, chosen = [make_facts([], [], [])], Counter[str](), 0
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database,
            progress.task("Reading ConceptNet") as advance,
        ):
            names = {key: _dump_name(name) for key, name in database.execute("SELECT id, name FROM relation")}
            edges = database.execute(_EDGES, [language.lower()])
            while rows := edges.fetchmany(100_000):
                head, relation, tail, details = zip(*rows, strict=True)
                columns = (head, list(map(names.__getitem__, relation)), tail, details)
                facts, left_out = weighted_facts(*(pa.array(column, pa.string()) for column in columns))
                parts.append(facts)
                skipped += left_out
                chosen += len(rows)
                advance(len(rows))
            (skipped[WEB_LINK],) = database.execute(_WEB_LINKS).fetchone()
            (total,) = database.execute("SELECT count(*) FROM edge").fetchone()
    except (sqlite3.Error, KeyError, TypeError, pa.ArrowException) as error:
        raise KeeError(
            f"{path} is not a whole conceptnet-lite database ({error}). Name its conceptnet.db, unpacked."
        ) from None
    skipped[OTHER_LANGUAGE] = total - chosen - skipped[WEB_LINK]
    return merge(pa.concat_tables(parts), skipped)


def _dump_name(snake_case: str) -> str:
    """is_a as IsA, and dbpedia/known_for as dbpedia/knownFor."""
    return re.sub("(?:_|^(?!.*/))(.)", lambda found: found[1].upper(), snake_case)
