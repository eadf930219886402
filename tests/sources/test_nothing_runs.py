"""A file is only read: it cannot run code, write elsewhere, or make kee fetch anything."""

import io
import pickle
import tarfile
import threading
import urllib.request
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from sources.readers import RDF_XML, READERS, TURTLE, WIKIPEDIA, WORDNET, own, read_facts

from kee import KeeError


class Touches:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(cli, tmp_path):
    touched, objects = tmp_path / "touched", np.array([Touches(tmp_path / "touched")])
    pickle.loads(pickle.dumps(Touches(touched)))
    touched.unlink()
    for name in ("gensim.model", "gensim.kv", "vectors.pkl"):
        (tmp_path / name).write_bytes(pickle.dumps(Touches(touched)))
    (tmp_path / "oldest.pkl").write_bytes(pickle.dumps(Touches(touched), protocol=0))
    np.save(tmp_path / "vectors.npy", objects)
    np.savez(tmp_path / "vectors.npz", words=objects, vectors=objects)
    with zipfile.ZipFile(tmp_path / "torch.pt", "w") as archive:
        archive.writestr("torch/data.pkl", pickle.dumps(Touches(touched)))
        archive.writestr("torch/version", "3")
    for path in list(tmp_path.iterdir()):
        assert "word2vec text" in cli.error("retrofit", path, "--kb", "none"), path.name
    assert not touched.exists()


def test_a_spacy_model_is_not_unpickled_either(cli, tmp_path):
    spacy = pytest.importorskip("spacy")
    vocabulary = spacy.vocab.Vocab()
    vocabulary.set_vector("cat", np.ones(2, np.float32))
    vocabulary.to_disk(tmp_path / "model")
    with (tmp_path / "model/vectors").open("wb") as stream:
        np.save(stream, np.array([Touches(tmp_path / "touched")]))
    assert "is damaged" in cli.error("retrofit", tmp_path / "model", "--kb", "none")
    assert not (tmp_path / "touched").exists()


def test_an_archive_writes_nothing(tmp_path, monkeypatch):
    work = tmp_path / "a/b"
    work.mkdir(parents=True)
    monkeypatch.chdir(work)
    members = {f"../{name}": text for name, text in WORDNET.items()} | {str(tmp_path / "absolute"): "x"}
    with zipfile.ZipFile("wordnet.zip", "w") as zipped, tarfile.open("wordnet.tgz", "w:gz") as tape:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        tape.addfile(link)
        for name, text in (members | {"link/through": "x"}).items():
            zipped.writestr(name, text)
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tape.addfile(member, io.BytesIO(text.encode()))
    before = set(tmp_path.rglob("*"))
    assert read_facts("wordnet", work / "wordnet.zip") == read_facts("wordnet", work / "wordnet.tgz") != []
    assert set(tmp_path.rglob("*")) == before


@pytest.fixture
def server():
    """Its address, and the paths asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response_only(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}", asked
        listening.shutdown()


def test_xml_and_turtle_fetch_nothing(write, server):
    address, asked = server
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/heard").close()

    def with_doctype(doctype, label="eatery"):
        return write(RDF_XML.replace("?>", f"?><!DOCTYPE RDF {doctype}>").replace("eatery", label))

    clean = own(write(RDF_XML))
    assert own(with_doctype(f'SYSTEM "{address}/dtd"')) == clean
    assert own(with_doctype('[<!ENTITY eat "eat"><!ENTITY place "&eat;ery">]', "&place;")) == clean
    for source in (f"{address}/entity", write("private", "private.txt").as_uri()):
        for doctype in (f'[<!ENTITY e SYSTEM "{source}">]', f'[<!ENTITY % e SYSTEM "{source}"> %e;]'):
            with pytest.raises(KeeError, match="never fetches"):
                own(with_doctype(doctype, "&e;"))
    with pytest.raises(KeeError, match="'nbsp' is not declared"):
        own(with_doctype(f'SYSTEM "{address}/dtd"', "&nbsp;"))

    imports = f"@base <{address}/> . <a> <http://www.w3.org/2002/07/owl#imports> <more.ttl> .\n"
    assert own(write(imports + TURTLE)) == own(write(TURTLE))
    with pytest.raises(KeeError, match="not whole Turtle"):
        own(write(f'{{"@context": "{address}/context"}}'), format="skos")
    included = f'<include xmlns="http://www.w3.org/2001/XInclude" href="{address}/page"/></mediawiki>'
    assert READERS["wikipedia"].read(write(WIKIPEDIA.replace("</mediawiki>", included)))
    assert asked == ["/heard"]
