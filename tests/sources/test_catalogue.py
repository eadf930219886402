import gzip
import hashlib
import io
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from faults.servers import FAULTS, serving

from kee import KeeError, catalogue
from kee.catalogue import Entry, at_hand, locate, resolve

CONTENT = gzip.compress(random.Random(0).randbytes(200_000).hex().encode())
CHECKSUM = "sha256:" + hashlib.sha256(CONTENT).hexdigest()
CAUSES = {"404": "HTTP 404", "error page": "HTTP 503", "page as 200": "a web page"}
CAUSES |= dict.fromkeys(("cut", "reset", "stall"), "connection failed")


@pytest.fixture
def offer(monkeypatch):
    """Replaces the catalogue with one entry, "pairs", on a loopback server, and returns the server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving({}) as server:

        def at(checksum=CHECKSUM, content=CONTENT, file="pairs.csv.gz", member=""):
            server.files[f"/{file}"] = content
            entry = Entry(file, f"{server.address}/{file}", checksum, ("few.csv",), member)
            monkeypatch.setattr(catalogue, "CATALOGUE", {"pairs": entry})
            return server

        yield at


def test_a_file_is_downloaded_once_however_many_ask(offer):
    server = offer()
    with ThreadPoolExecutor(3) as pool:
        assert {path.read_bytes() for path in pool.map(resolve, ["pairs", "PAIRS.csv.gz", "pairs"])} == {
            CONTENT
        }
    assert len(server.requests) == 1


@pytest.mark.parametrize("checksum", [CHECKSUM, None], ids=["checksum", "none"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_download_says_what_to_do_and_the_next_one_works(offer, monkeypatch, fault, checksum):
    server = offer(checksum)
    server.fault = fault
    cause = CAUSES.get(fault, "checksum is wrong" if checksum else "cut short or damaged")
    with monkeypatch.context() as patch:
        patch.setattr("kee.downloads.STALL_SECONDS", 0.5 if fault == "stall" else 30)
        with pytest.raises(KeeError, match=rf"{cause}.*Try again, or get it from http.* save it as .*csv.gz"):
            locate("pairs")
    assert at_hand("pairs") is None
    server.fault = None
    path = locate("pairs")
    assert path.read_bytes() == CONTENT
    assert [file for file in path.parent.iterdir() if file.suffix != ".lock"] == [path]


@pytest.mark.parametrize("then", ["resumes", "sends all", "has another file"])
def test_a_cut_download_goes_on_from_where_it_was(offer, then):
    server = offer(content=CONTENT[::-1] if then == "has another file" else CONTENT)
    server.fault = "cut"
    with pytest.raises(KeeError):
        locate("pairs")
    offer().fault, server.resumes = None, then != "sends all"
    assert locate("pairs").read_bytes() == CONTENT
    ranges = [asked is not None for *_, asked in server.requests]
    assert ranges == ([False, True, False] if then == "has another file" else [False, True])


def test_a_cache_that_cannot_be_written_names_its_setting(offer, write, monkeypatch):
    offer()
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("", "a file")))
    with pytest.raises(KeeError, match="XDG_CACHE_HOME"):
        locate("pairs")


def test_an_archive_gives_its_one_member_and_writes_no_other(offer, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in ("../escaped", "set/../../../escaped", str(tmp_path / "escaped"), "set/dev.jsonl"):
            archive.writestr(name, name)
    offer("md5:" + hashlib.md5(packed.getvalue()).hexdigest(), packed.getvalue(), "set.zip", "set/dev.jsonl")
    assert locate("pairs").read_text() == "set/dev.jsonl"
    assert not list(tmp_path.rglob("escaped"))


def test_a_source_outranks_kee_data_which_outranks_a_download(offer, write, monkeypatch, tmp_path):
    server = offer()
    monkeypatch.setenv("KEE_DATA", str(tmp_path / "data [1]"))
    stand_in = write("", "data [1]/few.csv")
    assert locate("pairs") == stand_in
    proper = write("", "data [1]/a/b/pairs.csv.gz")
    assert locate("pairs") == proper
    assert locate("pairs", stand_in) == resolve("few.csv") == stand_in
    assert not server.requests


def test_gensims_samples_have_names():
    assert resolve("gensim:simlex999.txt").is_file()


def test_unknown_names_and_a_wrong_kee_data_are_refused(offer, monkeypatch, tmp_path):
    offer()
    with pytest.raises(KeeError, match=r"does not exist.*one of pairs"):
        resolve("pears")
    monkeypatch.setenv("KEE_DATA", str(tmp_path / "absent"))
    with pytest.raises(KeeError, match="not a folder"):
        locate("pairs")
