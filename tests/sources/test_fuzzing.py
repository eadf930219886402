"""Damaged files give a sound result or a KeeError. KEE_TEST_ROUNDS multiplies the number of cases."""

import gzip
import io
import struct
import tarfile
import zipfile
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sources.readers import READERS, ROUNDS, WORDNET, own, read_facts, read_vectors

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
