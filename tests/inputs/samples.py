"""A small file of each kind that holds problems or a recipe, and the reader of each."""

import json
import re
from dataclasses import replace

from kee.evaluation.datasets import DataSource
from kee.progress import SILENT
from kee.resolution.inputs import file_requests
from kee.resolution.settings import Request
from kee.workspace.experiment_recipe import read_grid
from kee.workspace.recipe import read_recipe

PASSAGES = [
    ("Zoë thanked Renée at the café, for she had helped.", "she", "Zoë", "Renée", 1),
    ("José met Bob, and then he left.", "he", "José", "Bob", 0),
]
SPLIT = [(*re.split(rf"\b({word})\b", text), *rest) for text, word, *rest in PASSAGES]


def json_lines(items):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


def xml(root, items):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>\n{"".join(items)}</{root}>\n'


DATASETS = {
    "pronouns": json_lines(
        {
            "id": a,
            "text": left + it + right,
            "pronoun": it,
            "offset": len(left),
            "candidates": [a, b],
            "answer": n,
        }
        for left, it, right, a, b, n in SPLIT
    ),
    "questions": json_lines(
        {"id": a, "story": text, "question": "Who?", "choices": [a, b], "answer": n}
        for text, _, a, b, n in PASSAGES
    ),
    "winogrande": json_lines(
        {"qID": a, "sentence": f"{left}_{right}", "option1": a, "option2": b, "answer": str(n + 1)}
        for left, _, right, a, b, n in SPLIT
    ),
    "dpr": "".join(f"{text}\n{it}\n{a},{b}\n{(a, b)[n]}\n\n" for text, it, a, b, n in PASSAGES),
    "gap": "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    + "".join(
        f"{a}\t{left}{it}{right}\t{it}\t{len(left)}\t{a}\t0\t{not n}\t{b}\t{left.index(b)}\t{bool(n)}\n"
        for left, it, right, a, b, n in SPLIT
    ),
    "winograd": xml(
        "collection",
        (
            f"<schema><text><txt1>{left}</txt1><pron>{it}</pron><txt2>{right}</txt2></text>\n<answers>"
            f"<answer>{a}</answer><answer>{b}</answer></answers><correctAnswer>{'AB'[n]}</correctAnswer></schema>\n"
            for left, it, right, a, b, n in SPLIT
        ),
    ),
    "copa": xml(
        "copa-corpus",
        (
            f'<item id="{a}" asks-for="cause" most-plausible-alternative="{n + 1}">\n'
            f"<p>{text}</p><a1>{a}</a1><a2>{b}</a2></item>\n"
            for text, _, a, b, n in PASSAGES
        ),
    ),
    "mcscript": xml(
        "data",
        (
            f'<instance id="{n}"><text>{text}</text>\n<questions><question id="0" text="Who?">'
            f'<answer correct="{not n}" text="{a}"/><answer correct="{bool(n)}" text="{b}"/>'
            "</question></questions></instance>\n"
            for text, _, a, b, n in PASSAGES
        ),
    ),
    "pairs": "word1,word2,score\ncafé,tea,6.5\nhen,rice,1.25\ncat,dog,7\n",
}
CONLL = """#begin document (d); part 0
d 0 0 Zoë _ (0)
d 0 1 met _ -
d 0 2 the _ (1
d 0 3 owner _ 1)

d 0 0 She _ (0)
d 0 1 thanked _ -
d 0 2 him _ (1)

#end document
"""
_SECTIONS = """
[ingest.own]
source = "my notes/thésaurus.csv"

[evaluate]
datasets = ["starter"]  # "quoted" in a comment
solvers = ["ussm"]

[train]
sample = 0.001
cased = true
weights = { Synonym = 0.5 }
"""
PIPELINE = f'note = "Café\\nlog"\n{_SECTIONS}corpus = "my notes/books.txt"\npreset = "paper"\n'
GRID = f"""seeds = [1, 2]
[corpora]
one = "my notes/books.txt"
{_SECTIONS}
[published.starter.one]
ussm = {{ all = 0.5 }}
"""


def read_dataset(path, encoding="utf-8"):
    content = DataSource(path, encoding, SILENT).for_evaluation()
    return content if hasattr(content, "problems") else (content.pairs, content.scores.tolist())


def read_pairs(path, encoding="utf-8"):
    return list(DataSource(path, encoding, SILENT).for_fitting())


def read_batch(path, encoding="utf-8"):
    return list(file_requests([path], True, encoding, Request("")))


SAMPLES = {name: (text, read_dataset) for name, text in DATASETS.items()} | {
    "conll": (CONLL, read_pairs),
    "batch": (DATASETS["pronouns"], read_batch),
    "pipeline": (PIPELINE, lambda path, encoding="utf-8": replace(read_recipe(path, encoding), name="")),
    "grid": (GRID, lambda path, encoding="utf-8": replace(read_grid(path, {}, {}, None, encoding), name="")),
}
