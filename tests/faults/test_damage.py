"""Any stored file, cut short, changed or emptied: the earlier answer or one clear line, never another."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from faults.harness import ROUNDS, Fork, run
from releases.make import LM, READER, TRAIN
from releases.make import run as run_here

SCORE = "evaluate --dataset pronouns.jsonl --solver"
GRID = "experiment grid.toml --out experiment"
# The files, the command that writes them, and the one that reads them.
KEPT = {
    "facts": ("*/knowledge/thesaurus.*", "ingest --kb thesaurus --source thesaurus.csv", "paths cat owl"),
    "model": ("*/models/default/model*", "retrofit vectors.txt", "audit"),
    "nkam": ("*/models/default/nkam*", "fit --dataset pronouns.jsonl --hidden 4", f"{SCORE} nkam"),
    "reader": ("*/models/default/reader[.-]*", READER, "evaluate --dataset stories.jsonl --solver reader"),
    "lm": ("*/models/default/lm[.-]*", f"{LM} --threads 1", f"{SCORE} lm --precision float32"),
}
REMADE = {
    "graph": ("*/knowledge/cache/*.lbug*", "constraints --out out.txt", "constraints --out out.txt"),
    "links": ("*/knowledge/cache/*.links*", "paths cat owl", "paths cat owl"),
    "tokens": ("*/tokens/*/[tw]*", TRAIN, TRAIN),
    "cells": ("experiment/cells/*", GRID, GRID),
}
CLOCKS = ("train_seconds", "words_per_second", "cells")


def harm(file, chance):
    content, kind = file.read_bytes(), chance.choice(["cut", "bit", "bit", "block", "emptied"])
    place = chance.randrange(len(content))
    middle = {"bit": bytes([content[place] ^ 1 << chance.randrange(8)]), "block": chance.randbytes(64)}
    file.unlink()  # or the change would show through this process's own maps of it
    if kind in middle:
        file.write_bytes(content[:place] + middle[kind] + content[place + len(middle[kind]) :])
    else:
        file.write_bytes(content[: place if kind == "cut" else 0])
    return f"{file}: {kind} at {place}"


def answer(output):
    return {key: value for key, value in json.loads(output).items() if key not in CLOCKS}


@pytest.mark.parametrize("name", KEPT | REMADE)
def test_damage_is_mended_or_named(name, afresh, tmp_path, record_property):
    pattern, write, read = (KEPT | REMADE)[name]
    shutil.rmtree("workspace/tokens")
    run_here(write)
    expected, chance = answer(run_here(read).stdout), random.Random(f"{name} {ROUNDS}")
    whole = shutil.copytree(".", tmp_path / "whole")
    stored = sorted(file for file in Path().glob(pattern) if file.is_file())
    assert stored
    for file in stored * ROUNDS if ROUNDS > 1 else [max(stored, key=os.path.getsize)]:
        afresh(whole)
        case = harm(file, chance)
        if name == "facts":  # or only its footer would be read
            shutil.rmtree("workspace/knowledge/cache")
        outcome = Fork(read).wait()
        if name in REMADE or not outcome.code:
            assert outcome.code == 0, (case, outcome.errors)
            assert answer(outcome.output) == expected, case
        else:
            assert "damaged" in outcome.refusal(), case
        record_property("case", "damaged files")
    run(write)
    assert answer(run(read).output) == expected


def test_numbas_cache_may_be_damaged_or_have_no_room(tmp_path):
    (tmp_path / "kernel.py").write_text("from kee.compiling import compiled\none = compiled()(lambda: 1)\n")
    script = """if True:
        import importlib, pathlib, resource, kernel
        assert kernel.one() == 1
        for ending in "nbc", "nbi":
            (file,) = pathlib.Path("numba").rglob("*." + ending)
            file.write_bytes(file.read_bytes()[:40])
            assert importlib.reload(kernel).one() == 1
        file.unlink()
        resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))
        assert importlib.reload(kernel).one() == 1
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env={"NUMBA_CACHE_DIR": "numba"}, check=True)
