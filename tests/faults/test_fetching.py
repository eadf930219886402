"""Language models and Neo4j's jars, from loopback servers that fail. test_catalogue.py has the data sets."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from faults.servers import FAULTS, serving
from releases.make import HERE

from kee import KeeError
from kee.graph import neo4j_runtime
from kee.progress import SILENT

BACKBONE = {file.name: file.read_bytes() for file in (HERE / "inputs" / "backbone").iterdir()}
COMMIT = "a" * 40
# The hub's client reads its address once, so it runs in a process of its own: a name in, a result out.
FETCHER = """
import json, signal, sys, time
from huggingface_hub import constants
from kee.errors import KeeError
from kee.progress import SILENT
from kee.solvers.backbones.hub import backbone_folder

time.sleep = lambda seconds: None  # between the client's own retries
constants.HF_HUB_DOWNLOAD_TIMEOUT = 0.5
for name in sys.stdin:
    signal.alarm(60)
    try:
        print(json.dumps({"folder": str(backbone_folder(name.strip(), SILENT, "salience"))}), flush=True)
    except KeeError as error:
        print(json.dumps({"error": str(error)}), flush=True)
"""


def repository(name):
    """What the hub serves. It names a large file by its SHA-256, and a small one as git does."""
    files, tree = {}, []
    for file, content in BACKBONE.items():
        git, sha256 = hashlib.sha1(b"blob %d\0%s" % (len(content), content)), hashlib.sha256(content)
        entry, large = {"type": "file", "path": file, "size": len(content)}, file.endswith(".safetensors")
        lfs = {"lfs": {"oid": sha256.hexdigest(), "size": len(content), "pointerSize": 130}} if large else {}
        tree.append({**entry, "oid": git.hexdigest(), **lfs})
        headers = {"X-Repo-Commit": COMMIT, "ETag": f'"{(sha256 if large else git).hexdigest()}"'}
        files[f"/{name}/resolve/{COMMIT}/{file}"] = content, headers
    summary = {"id": name, "sha": COMMIT, "siblings": [{"rfilename": file} for file in BACKBONE]}
    for ending in ("", "/revision/main", f"/revision/{COMMIT}"):
        files[f"/api/models/{name}{ending}"] = json.dumps(summary).encode()
    return files | {f"/api/models/{name}/tree/{COMMIT}": json.dumps(tree).encode()}


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with serving({}) as server:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_ENDPOINT": server.address, "HF_HOME": str(tmp_path_factory.mktemp("hub"))}
        environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "no_proxy": "*"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", FETCHER], env=environment, **pipes) as fetcher:

            def fetch(name):
                server.files |= repository(name)
                print(name, file=fetcher.stdin, flush=True)
                return json.loads(fetcher.stdout.readline())

            yield server, fetch


@pytest.mark.parametrize("faulty", ["model.safetensors", "tokenizer.json", "main"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_language_model_is_whole_or_not_there(hub, fault, faulty):
    def is_whole(result):
        return {file.name: file.read_bytes() for file in Path(result["folder"]).glob("[!.]*")} == BACKBONE

    server, fetch = hub
    name = f"tests/{FAULTS.index(fault)}-{faulty.partition('.')[0]}"
    server.fault, server.faulty = fault, faulty
    first = fetch(name)
    assert "could not be downloaded" in first["error"] if "error" in first else is_whole(first)
    server.fault = None
    assert is_whole(fetch(name))
    server.requests.clear()
    assert is_whole(fetch(name))
    assert not server.requests


def test_maven_is_asked_again_after_a_failure(real_services, tmp_path, monkeypatch):
    with serving({}) as server:
        mirror = f"<mirror><id>own</id><mirrorOf>*</mirrorOf><url>{server.address}</url></mirror>"
        (tmp_path / ".m2").mkdir()
        (tmp_path / ".m2" / "settings.xml").write_text(f"<settings><mirrors>{mirror}</mirrors></settings>")
        monkeypatch.setenv("MAVEN_OPTS", f"-Duser.home={tmp_path}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.delenv("MAVEN_ARGS", raising=False)
        asked = []
        for _ in range(2):
            with pytest.raises(KeeError, match=r"Maven could not fetch Neo4j.*try again"):
                neo4j_runtime.java_command(SILENT)
            asked.append({path for _, path, _ in server.requests})
            server.requests.clear()
    assert asked[0] == asked[1] != set()
    assert sorted(path.suffix for path in (tmp_path / "cache" / "kee").iterdir()) == [".lock", ".log"]
