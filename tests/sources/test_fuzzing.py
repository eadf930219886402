"""Damaged files give a sound result or a KeeError. KEE_TEST_ROUNDS multiplies the number of cases."""

import csv
import gzip
import io
import struct
import tarfile
import zipfile
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sources.readers import READERS, ROUNDS, WORDNET, own, read_facts, read_pairs, read_vectors

from kee import KeeError


def archive_of(files, kind):
    packed = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(packed, "w") as zipped:
            for name, content in files.items():
                zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open(fileobj=packed, mode="w") as tape:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                tape.addfile(member, io.BytesIO(content.encode()))
    return packed.getvalue()


def read_wordnet_with(name, path):
    path.write_bytes(archive_of(WORDNET | {name: path.read_bytes()}, "zip"))
    return read_facts("wordnet", path)


FACTS = READERS["facts"].sample
TARGETS = {
    **{name: (reader.read, reader.sample.encode()) for name, reader in READERS.items()},
    "commas": (own, FACTS.replace("\t", ",").replace("ills", '"ills, all"').encode()),
    "mappings": (partial(own, format="synonyms"), b"tv, telly => television\nbig: large, huge\n"),
    "headwords": (partial(own, format="headwords"), b"big large huge\ntv telly\n"),
    "vector table": (read_vectors, b'word;0;1\n"a;b";0,5;1\nc;2;3\n'),
    "binary vectors": (
        read_vectors,
        b"2 2\n" + b"".join(w + struct.pack("<2f", 1, 2) for w in (b"a ", b"b ")),
    ),
    "gzip": (own, gzip.compress(FACTS.encode(), mtime=0)),
    "zip": (own, archive_of({"facts.tsv": FACTS}, "zip")),
    "wordnet zip": (partial(read_facts, "wordnet"), archive_of(WORDNET, "zip")),
    "wordnet tar": (partial(read_facts, "wordnet"), archive_of(WORDNET, "tar")),
    **{
        name: (partial(read_wordnet_with, name), WORDNET[name].encode())
        for name in ("data.noun", "index.sense", "noun.exc")
    },
}
PIECES = [
    *(piece.encode() for piece in "\t\n\r ,;|\"'#.-_:/<>&{}\\019“”−٣\ufeff\u0301\u00a0\x85\x1c"),
    *(b"", b"", b"=>", b": ", b"\0", b"\xff", b"\xff\xfe", b"e999", b"nan", b"9" * 30, b"\\ud800", b"&#0;"),
    *(b"head", b"relation", b"term", b"synonyms", b"IsA", b"count", b"sep=;\n", b"1,234", b"***", b"\n\n"),
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 10_006),
        st.sampled_from([0, 0, 1, 1, 2, 5, 20, 1000]),
        st.sampled_from(PIECES) | st.binary(max_size=2),
    ),
    min_size=1,
    max_size=5,
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=20 * ROUNDS, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(EDITS)
def test_a_damaged_file_is_read_soundly_or_refused(write, target, edits):
    read, content = TARGETS[target]
    for place, length, piece in edits:
        place %= len(content) + 1
        content = content[:place] + piece + content[place + length :]
    with suppress(KeeError):
        read(write(content))


@contextmanager
def refused_only_if_unclear(headed):
    """A header leaves nothing open but what the comma in 7,125 means."""
    try:
        yield
    except KeeError as error:
        if headed and "--decimal-mark" not in str(error):
            raise


def saved(rows, header, layout):
    """As a spreadsheet in any country would save them."""
    separator, quoting, decimal_mark, title, spare = layout
    text = io.StringIO()
    above = [[title], []] if title and header else []
    for row in [*above, *([header] if header else []), *rows]:
        cells = [str(cell).replace(".", decimal_mark) if isinstance(cell, float) else cell for cell in row]
        csv.writer(text, delimiter=separator, quoting=quoting).writerow([*cells, *[""] * spare])
    return text.getvalue()


LAYOUTS = st.tuples(
    st.sampled_from("\t;,|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(".,"),
    st.sampled_from(["", "Our list", "Terms, March; draft"]),
    st.integers(0, 2),
)
TERMS = st.sampled_from(
    [
        *("cat", "café", "heart attack", "attack, heart", "a;b", "c|d", '5" disk', "crohn's", "b12", "n/a"),
        *("head", "tail", "word", "type", "source", "end", "null", "u.s.", "c#", "route 66 east", "x: y"),
    ]
)
UNQUOTED = TERMS.filter(lambda term: '"' not in term)  # between blanks, such a mark is part of a word
NUMBERS = st.sampled_from([0.5, 2.0, 1.25, 0.125, 1200.5, 7.125])
many_cases = settings(max_examples=50 * ROUNDS, suppress_health_check=[HealthCheck.function_scoped_fixture])


@many_cases
@given(st.dictionaries(st.tuples(TERMS, TERMS), NUMBERS, min_size=1, max_size=5), st.booleans(), LAYOUTS)
def test_saved_facts_are_read_exactly_or_refused(write, facts, headed, layout):
    rows = [[head, "IsA", tail, weight] for (head, tail), weight in facts.items()]
    path = write(saved(rows, headed and ["Head", "Relation", "Tail", "Weight"], layout))
    with refused_only_if_unclear(headed):
        assert [list(fact[:4]) for fact in own(path)] == sorted(row for row in rows if row[0] != row[2])


@many_cases
@given(st.lists(st.tuples(TERMS, TERMS, NUMBERS), min_size=1, max_size=5), st.booleans(), LAYOUTS)
def test_saved_pairs_are_read_exactly_or_refused(write, rows, headed, layout):
    with refused_only_if_unclear(headed):
        pairs = read_pairs(write(saved(rows, headed and ["Word 1", "Word 2", "Score"], layout)))
        assert pairs == [row[:2] for row in rows]


@many_cases
@given(st.dictionaries(UNQUOTED, st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=5), st.booleans(), LAYOUTS)
def test_saved_vectors_are_read_exactly_or_refused(write, vectors, headed, layout):
    rows = [[word, *numbers] for word, numbers in vectors.items()]
    with refused_only_if_unclear(headed):
        found = read_vectors(write(saved(rows, headed and ["word", "x", "y"], layout)))
        assert found == [(word, numbers) for word, *numbers in rows]
