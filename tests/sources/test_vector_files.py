import gzip
import struct

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kee import KeeError, files
from kee.embeddings.vector_export import write_vector_file
from kee.embeddings.vector_files import read_vector_file
from kee.progress import SILENT

WORDS, MATRIX = ["café", "new york", "7"], [[0.5, -1.0], [2.0, 0.25], [1.0, 3.0]]
GLOVE = "café 0.5 -1\nnew_york 2 2.5e-1\n7 1 3\n"
rewrites_one_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)


def binary(header=b"3 2\n", end=b"\n", matrix=MATRIX):
    names = (word.replace(" ", "_").encode() for word in WORDS)
    return header + b"".join(
        b"%s %s%s" % (name, struct.pack("<2f", *row), end) for name, row in zip(names, matrix, strict=True)
    )


@pytest.mark.parametrize("block_bytes", [40, 1 << 20])
@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        "3 2\n" + GLOVE.replace("\n", " \n"),
        "\ufeff3 2\r\n" + GLOVE.replace("\n", "\r\n\r\n"),
        GLOVE.replace("\n", "\r"),
        GLOVE.replace(" ", "\t ").replace(".", ",").strip(),
        GLOVE.replace("_", " "),
        "/c/de/x 1 1\n" + "".join(f"/c/en/{line}\n" for line in GLOVE.splitlines()),
        GLOVE.encode("utf-16"),
        gzip.compress(GLOVE.encode(), mtime=0),
        binary(),
        binary(end=b""),
    ],
    ids=range(11),
)
def test_formats(write, monkeypatch, content, block_bytes):
    monkeypatch.setattr(files, "BLOCK_BYTES", block_bytes)
    vectors = read_vector_file(write(content, "vectors"))
    assert (vectors.words, vectors.matrix.tolist()) == (WORDS, MATRIX)


def test_zero_and_repeated_rows_are_counted(write):
    vectors = read_vector_file(write("a 1 2\nb 0 0\na 3 4\n"))
    assert (vectors.words, vectors.matrix.tolist()) == (["a"], [[1, 2]])
    assert vectors.skipped == {"all-zero vector": 1, "repeated word": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no vectors"),
        ("4 2\n" + GLOVE, "line 1: the header says 4 words, but 3 follow"),
        ("3 3\n" + GLOVE, "line 2: it has 2 numbers, but the header says 3"),
        (GLOVE + "\nx 1\n", "line 5: it has 1 numbers, but other rows have 2"),
        ("x 1 2 3\n" + GLOVE, "line 1: it has 3 numbers, but other rows have 2"),
        (GLOVE + "x 1 NaN\n", "line 4: the vector holds NaN"),
        (GLOVE + "x 1 1e99\n", "line 4: the vector holds NaN or infinity"),
        (GLOVE + "x 1 one\n", "line 4: 'one' is not a number"),
        ("cut 0.5\na 1 2 3 4\nb 1 2 3 4\n", "line 1: it has 1 numbers"),
        ("Some plain words\n", "0 numbers to a word"),
        ("1 999999999\n", "1 to 16,384 dimensions"),
        ("0.5\t1.5\t2.5\n-0.5\t1\t2\n", "numbers but no words"),
        (binary()[:-3], "vector 3 is cut short"),
        (binary(b"999999999999 2\n"), "but 3 follow"),
        (binary(b"3 3\n"), "header's 3 dimensions"),
        (binary(matrix=[[1, 1], [np.nan, 1], [1, 1]]), "vector 2 holds NaN"),
    ],
    ids=range(16),
)
def test_faults_name_the_line_or_the_cause(write, content, message):
    with pytest.raises(KeeError, match=message):
        read_vector_file(write(content, "vectors"))


@rewrites_one_file
@given(
    arrays(
        np.float32, (4, 3), elements=st.floats(allow_nan=False, allow_infinity=False, width=32).filter(bool)
    ),
    st.sampled_from(["word2vec", "word2vec-binary", "glove"]),
)
def test_a_round_trip_is_exact(tmp_path, matrix, format):
    words = ["route 66", "a\u00a0b", "_", "\u2028"]
    write_vector_file(tmp_path / "OUT.GZ", words, matrix, format, SILENT)
    assert gzip.decompress((tmp_path / "OUT.GZ").read_bytes())
    vectors = read_vector_file(tmp_path / "OUT.GZ")
    assert (vectors.words, vectors.matrix.tolist()) == (words, matrix.tolist())


@pytest.mark.parametrize(
    "text",
    [
        "My vectors\n\n3 2\n" + GLOVE,
        ",0,1\n" + GLOVE.replace(" ", ",").replace("_", " "),
        "Vectors;;\nword;x;y\n;;\n" + GLOVE.replace(" ", ";").replace(".", ",").replace(";-", ";−"),
        "".join('"' + line.replace(" ", '"\t"') + '"\n' for line in GLOVE.splitlines()),
        GLOVE.replace(" ", ", "),
        "café 0,5 -1,0\nnew_york 2,0 0,25\n7 1,0 3,0\n",
    ],
    ids=["title", "pandas", "excel", "quoted", "typed", "decimal commas"],
)
def test_vectors_saved_as_tables(write, text):
    vectors = read_vector_file(write(text))
    assert (vectors.words, vectors.matrix.tolist()) == (WORDS, MATRIX)


def test_a_word_is_spelled_plainly_unless_the_file_has_that_spelling_too(write):
    assert read_vector_file(write("don’t 1\ncan’t 2\ncan't 3\n")).words == ["don't", "can’t", "can't"]
