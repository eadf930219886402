import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pooch
import pytest

from kee import KeeError, catalogue
from kee.catalogue import Entry, locate, resolve

CONTENT = b"cat,dog,1\n" * 50
CHECKSUM = "sha256:" + hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = {"/page": b"<!DOCTYPE html><p>Moved", "/changed": CONTENT + b"!"}.get(self.path, CONTENT)
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:20] if self.path == "/cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def offer(monkeypatch, tmp_path):
    """Replaces the catalogue with one entry, "pairs", on a loopback server, and returns its request log."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def at(address, checksum=CHECKSUM):
            entry = Entry(
                "pairs.csv", f"http://127.0.0.1:{server.server_port}{address}", checksum, ("few.csv",)
            )
            monkeypatch.setattr(catalogue, "CATALOGUE", {"pairs": entry})
            return server.requests

        yield at
        server.shutdown()


def test_a_file_is_downloaded_once(offer):
    requests = offer("/good")
    assert locate("pairs").read_bytes() == resolve("PAIRS.csv").read_bytes() == CONTENT
    assert requests == ["/good"]


@pytest.mark.parametrize(
    ("address", "checksum", "cause"),
    [
        ("/missing", CHECKSUM, "HTTP 404"),
        ("/changed", CHECKSUM, "checksum is wrong"),
        ("/page", None, "a web page"),
        ("/cut", None, "connection failed"),
    ],
)
def test_a_failed_download_says_what_to_get_and_leaves_nothing(offer, tmp_path, address, checksum, cause):
    offer(address, checksum)
    with pytest.raises(KeeError, match=rf"{cause}.*Get it from http.*{address} and save it as .*pairs.csv"):
        locate("pairs")
    assert not list((tmp_path / "cache").iterdir())


def test_a_source_outranks_kee_data_which_outranks_a_download(offer, write, monkeypatch, tmp_path):
    requests = offer("/good")
    monkeypatch.setenv("KEE_DATA", str(tmp_path / "data [1]"))
    stand_in = write("", "data [1]/few.csv")
    assert locate("pairs") == stand_in
    proper = write("", "data [1]/a/b/pairs.csv")
    assert locate("pairs") == proper
    assert locate("pairs", stand_in) == resolve("few.csv") == stand_in
    assert not requests


def test_unknown_names_and_a_wrong_kee_data_are_refused(offer, monkeypatch, tmp_path):
    offer("/good")
    with pytest.raises(KeeError, match=r"does not exist.*one of pairs"):
        resolve("pears")
    monkeypatch.setenv("KEE_DATA", str(tmp_path / "absent"))
    with pytest.raises(KeeError, match="not a folder"):
        locate("pairs")
