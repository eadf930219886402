"""`lm-reader` on MCScript, with CPU seconds. Each story's result is kept, so a stopped run goes on.

    KEE_DATA=DATA python benchmarks/lm_reader.py RESULTS.jsonl [--dataset mcscript-dev] [--stories 50]

--stories takes a seeded sample. --plain is the reference: the model's own forward pass on each question.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from pathlib import Path

from kee.evaluation.datasets import DataSource
from kee.evaluation.statistics import wilson_interval
from kee.files import DEFAULT_ENCODING
from kee.problems import ChoiceProblem
from kee.progress import SILENT
from kee.solvers.backbones.folder import Folder
from kee.solvers.backbones.hub import backbone_folder
from kee.solvers.backbones.layers import preparer
from kee.solvers.device import choose_device
from kee.solvers.lm_reader import DEFAULT_BACKBONE, overlap_note
from kee.solvers.lm_reader.loading import load_scorer
from kee.solvers.lm_reader.solver import LmReader
from kee.solvers.lm_reader.stock import stock_scorer


def load(options):
    device = choose_device(options.device)
    if not options.plain:
        return load_scorer(options.backbone, options.precision, device, SILENT)
    folder = Folder(backbone_folder(options.backbone, SILENT, "reader"), "instruction-tuned model")
    return stock_scorer(folder, preparer(options.precision, device, keep_floats=True), device)


def run(options, stories):
    reader = LmReader(load(options), share_stories=not options.full)
    for asked in stories:
        cpu, wall = time.process_time(), time.perf_counter()
        predictions = reader.solve([problem for problem, _ in asked])
        items = [
            {"id": problem.id, "kind": problem.kind, "right": p.choice == answer, "scores": p.scores}
            for (problem, answer), p in zip(asked, predictions, strict=True)
        ]
        row = {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall, "items": items}
        with options.results.open("a") as results:
            results.write(json.dumps(row) + "\n")


def stored(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--dataset", default="mcscript-dev")
    parser.add_argument("--stories", type=int)
    parser.add_argument("--backbone", default=DEFAULT_BACKBONE)
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--plain", action="store_true")
    parser.add_argument("--full", action="store_true", help="as --attention full")
    options = parser.parse_args()
    dataset = DataSource(options.dataset, DEFAULT_ENCODING, SILENT).problems(ChoiceProblem)
    on_story = defaultdict(list)
    for problem, answer in zip(dataset.problems, dataset.answers, strict=True):
        on_story[problem.story].append((problem, answer))
    stories = list(on_story.values())
    random.Random(0).shuffle(stories)
    if left := stories[len(stored(options.results)) : options.stories]:
        run(options, left)

    rows = stored(options.results)
    items = [item for row in rows for item in row["items"]]
    for kind in (None, *sorted({item["kind"] for item in items})):
        right = [item["right"] for item in items if kind in (None, item["kind"])]
        low, high = wilson_interval(sum(right), len(right))
        share = f"{sum(right) / len(right):.2%} ({low:.1%} to {high:.1%})"
        print(f"{kind or 'all'}: {sum(right)} of {len(right)}, {share}")
    for clock in ("cpu", "wall"):
        seconds = sum(row[clock] for row in rows)
        print(f"{clock}: {seconds:.0f} s, {seconds / len(items):.2f} s a question")
    print(overlap_note(options.backbone))


if __name__ == "__main__":
    main()
