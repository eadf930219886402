"""How much encoding a story once saves in fitting, and how fast a fitted `reader` answers.

KEE_DATA=DATA python benchmarks/reading_speed.py WORKSPACE --model default
"""

import argparse
import time
from dataclasses import replace

import numpy as np

from kee import Workspace
from kee.evaluation.datasets import DataSource
from kee.progress import SILENT

SAMPLED_BATCHES = 6
SINGLE_QUESTIONS = 50


def timed(work, *arguments, **options):
    """Wall and CPU seconds."""
    began = time.perf_counter(), time.process_time()
    work(*arguments, **options)
    return np.array([time.perf_counter(), time.process_time()]) - began


def answering(workspace, model):
    problems = DataSource("mcscript-test", "utf-8", SILENT).dataset.problems
    for label in ("first call, with imports and loading", "second call"):
        seconds = timed(
            workspace.evaluate, "reader", "mcscript-test", model=model, causes=False, device="cpu"
        )
        print(f"mcscript-test, {label}: {(len(problems) / seconds).round()} questions a second (wall, CPU)")
    seconds = sum(
        timed(
            workspace.answer,
            each.story,
            each.question,
            each.choices,
            "reader",
            model=model,
            brief=True,
            device="cpu",
        )
        for each in problems[:SINGLE_QUESTIONS]
    )
    print(f"One question a call: {(1000 * seconds / SINGLE_QUESTIONS).round(1)} ms (wall, CPU)")


def fitting(workspace, model):
    """The same batches of triples, forwards and backwards, with and without sharing."""
    import torch

    from kee.solvers.reading.background import Background
    from kee.solvers.reading.lexicon import Dictionary, Lexicon, Question
    from kee.solvers.reading.paper import PaperSystem
    from kee.solvers.reading.paper_network import NETWORKS, Triples
    from kee.solvers.reading.settings import PaperSettings

    def step(network, questions):
        batch = Triples.of(questions, table)
        network(batch, network.encode(batch)).sum().backward()

    torch.set_num_threads(1)
    problems = DataSource("mcscript-dev", "utf-8", SILENT).dataset.problems
    lexicon = Lexicon(problems, Dictionary(workspace.vectors(model)), None)
    background = Background.of(lexicon)
    stories = dict.fromkeys(each.story for each in lexicon.questions)
    stories = sorted(stories, key=lambda story: len(story.words))
    for name in NETWORKS:
        system = PaperSystem(name, background, PaperSettings().hidden)
        table, once, apart = system.prepare(lexicon, SILENT).table, 0, 0
        step(system.network, lexicon.questions[:2])
        for start in np.linspace(8, len(stories) - 16, SAMPLED_BATCHES, dtype=int):
            shared = [each for each in lexicon.questions if each.story in stories[start : start + 8]]
            triples = [
                Question(replace(each.story), each.words, [one]) for each in shared for one in each.choices
            ]
            once += timed(step, system.network, shared)
            apart += timed(step, system.network, triples)
        print(f"{name}: {(apart / once).round(1)} times as fast as each triple on its own (wall, CPU)")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspace")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    workspace = Workspace(arguments.workspace)
    answering(workspace, arguments.model)
    fitting(workspace, arguments.model)


if __name__ == "__main__":
    main()
