"""Every reader, on files as people save them: the clean file's result, or the cause and the cure."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import unicodedata
import zipfile

import pytest
from sources.readers import READERS

from kee import KeeError


def zipped(*members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return packed.getvalue()


def taped():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return packed.getvalue()


PACKED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode(), preset=0),
    "zip": lambda text: zipped(("a/b.txt", text), ("__MACOSX/a/._b.txt", "junk")),
}
ANY_FILE = {
    **PACKED,
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "curly": lambda text: text.replace("'", "’"),
    "no last line end": str.strip,
    "empty lines around": lambda text: f"\n\n{text}\n \n",
}
TABLES = {
    "commas": lambda text: text.replace("\t", ","),
    "semicolons and decimal commas": lambda text: text.replace("\t", ";").replace(".", ","),
    "title": lambda text: "Our list\n\n" + text,
    "empty rows": lambda text: text.replace("\t", ";").replace("\n", "\n;;\n"),
    "capitals": str.upper,
    "all quoted": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text),
    "padded": lambda text: text.replace("\t", " , "),
    "Excel's hint": lambda text: "sep=;\n" + text.replace("\t", ";"),
    "full width": lambda text: text.replace("caf", "ｃａｆ").replace("saut", "ｓａｕｔ"),
}
OTHER_KINDS = {
    "Save the sheet as CSV": zipped(("[Content_Types].xml", ""), ("xl/workbook.xml", "")),
    "a document": b"%PDF-1.7 words, and more",
    "a web page": b"<!DOCTYPE html>\n<html><body>404, not found</body></html>",
    "an archive of several files": taped(),
    "Unpack it": zipped(("a.txt", "a,b"), ("b.txt", "c,d")),
    "compressed twice": gzip.compress(gzip.compress(b"a,b")),
}
each_reader = pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
each_opening = pytest.mark.parametrize(
    "name", ["corpus", "facts", "conceptnet", "causecom", "pairs", "glove"]
)


@each_reader
def test_forms_that_change_nothing(write, reader):
    clean = reader.read(write(reader.sample))
    assert clean
    for name, form in (ANY_FILE | TABLES if reader.is_table else ANY_FILE).items():
        assert reader.read(write(form(reader.sample), "My Files/LIST 1.TXT")) == clean, name


@pytest.mark.parametrize("name", [name for name in READERS if name != "wikipedia"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_an_unmarked_encoding_is_asked_for(write, name, encoding):
    reader = READERS[name]
    path = write(reader.sample, "legacy", encoding)
    with pytest.raises(KeeError, match=f"--encoding {encoding}"):
        reader.read(path)
    assert reader.read(path, encoding) == reader.read(write(reader.sample))


@each_opening
def test_what_is_no_such_file_is_named(write, name):
    reader = READERS[name]
    for message, content in OTHER_KINDS.items():
        with pytest.raises(KeeError, match=message):
            reader.read(write(content))
    for pack in PACKED.values():
        with pytest.raises(KeeError, match="cut short or damaged"):
            reader.read(write(pack(reader.sample)[:-12]))


@each_opening
def test_a_pipe_or_an_empty_folder_is_refused_without_waiting(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "folder").mkdir()
    for path, message in (("pipe", "is a pipe"), ("folder", "folder"), ("absent", "Check the path")):
        with pytest.raises(KeeError, match=message):
            READERS[name].read(tmp_path / path)


def test_a_wikipedia_dump_is_utf_8_whatever_the_other_files_are(write):
    read, sample, _ = READERS["wikipedia"]
    assert read(write(sample), "cp1252") == [["ann's", "café"]]
    with pytest.raises(KeeError, match="as published, in UTF-8"):
        read(write(sample, encoding="cp1252"))


def test_json_lines_are_no_corpus(write):
    with pytest.raises(KeeError, match=r"jq -r \.text"):
        READERS["corpus"].read(write('{"text": "One.\\nTwo."}\n'))


@pytest.mark.parametrize("encoding", ["klingon", "hex", "zlib", "", "\0"])
def test_what_is_no_encoding_is_refused(write, encoding):
    with pytest.raises(KeeError, match="Unknown encoding"):
        READERS["corpus"].read(write("words"), encoding)
