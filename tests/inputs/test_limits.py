"""Input past each limit is refused at once, in a process with little memory and CPU time."""

import json
import subprocess
import sys

import pytest
from inputs.samples import DATASETS, GRID, read_pairs

from kee import KeeError, limits

CAPPED = """
import resource, sys
from kee.cli import main

resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for command in sys.argv[1:]:
    assert main(command.split(), standalone_mode=False) == 1, command
"""
EVALUATE, RESOLVE = "evaluate --solver salience --dataset", "resolve --solver salience --file"
QUESTION = json.loads(DATASETS["questions"].splitlines()[0])
NAMES = list(map(str, range(limits.MAX_CHOICES + 1)))
DEEP = limits.MAX_NESTING + 1


def test_each_limit(saved):
    folder = saved("").parent
    corpora = "".join(f"c{name} = 'my notes/books.txt'\n" for name in NAMES[:100])
    cases = [
        (RESOLVE, "He left. " * (limits.MAX_TEXT_CHARACTERS // 9 + 1), "over 50,000,000 characters"),
        (EVALUATE, '{"text": "' + "a" * limits.MAX_TEXT_CHARACTERS, "over 50,000,000 characters"),
        (EVALUATE, json.dumps(QUESTION | {"story": "a" * limits.MAX_PROBLEM_CHARACTERS}), "over 5,000,000"),
        (EVALUATE, json.dumps(QUESTION | {"choices": NAMES}), "1,001 choices"),
        (f"{RESOLVE[:-6]}--batch --file", json.dumps({"text": "", "candidates": NAMES}), "1,001 candidates"),
        (EVALUATE, '{"a":' * DEEP + "1" + "}" * DEEP, "over 100 levels"),
        (EVALUATE, '{"a":' + "[" * 10**6, "over 100 levels"),
        (EVALUATE, "<a>" * 10**6, "nest over 256 deep"),
        ("pipeline", "#" * (limits.MAX_RECIPE_CHARACTERS + 1), "over 1,000,000 characters"),
        ("pipeline", "a = " + "[" * 10**5, "over 100 levels"),
        ("pipeline", "a." * 10**5 + "a = 1", "over 100 levels"),
        ("experiment --out out", GRID.replace("[1, 2]", str(10**18)), "from 1 to 1,000"),
        (
            "experiment --out out",
            GRID.replace("[1, 2]\n[corpora]\n", f"1000\n[corpora]\n{corpora}"),
            "202,000 cells",
        ),
    ]
    for number, (_, text, _) in enumerate(cases):
        (folder / str(number)).write_text(text, encoding="utf-8")
    commands = [f"{command} {number}" for number, (command, _, _) in enumerate(cases)]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *commands], cwd=folder, capture_output=True, text=True
    )
    for number in range(len(cases)):
        (folder / str(number)).unlink()
    assert done.returncode == 0, done.stderr
    for line, (_, _, message) in zip(done.stderr.splitlines(), cases, strict=True):
        assert message in line


def test_a_conll_file_with_no_sentences_is_not_paired_all_with_all(saved):
    with pytest.raises(KeeError, match="empty line after each sentence"):
        read_pairs(saved("d 0 0 Tom _ (0)\n" * (limits.MAX_CHOICES + 2)))
