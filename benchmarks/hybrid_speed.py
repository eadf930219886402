"""hybrid beside a plain transformers loop on the same weights, and a check of the words that it cites.

KEE_DATA=DATA python benchmarks/hybrid_speed.py speed|evidence WORKSPACE DATASET
"""

import argparse
import random
import time

import numpy as np
import torch
from hybrid_data import dataset
from transformers import AutoModelForMaskedLM, AutoTokenizer

from kee import Workspace
from kee.records import load_arrays
from kee.solvers.lm.adapter import merge
from kee.solvers.lm.slots import slot_of
from kee.solvers.settings import DEFAULT_BACKBONE, SolverSettings
from kee.workspace.language_model import SHIPPED_ADAPTER


@torch.inference_mode()
def plain_choice(model, tokeniser, problem):
    """One float32 pass for each candidate."""
    slot, means = slot_of(problem), []
    for filling in slot.fillings:
        start = len(slot.before) + len(filling.article)
        coded = tokeniser(slot.before + "".join(filling) + slot.after, return_tensors="pt")
        gap = range(coded.char_to_token(start), coded.char_to_token(start + len(filling.name) - 1) + 1)
        target = coded.input_ids[0, gap]
        coded.input_ids[0, gap] = tokeniser.mask_token_id
        means.append(model(**coded).logits[0, gap].log_softmax(-1)[range(len(gap)), target].mean())
    return int(torch.stack(means).argmax())


def timed(label, answer, data):
    answer(data.problems[:2])
    wall, cpu = time.perf_counter(), time.process_time()
    choices = np.array(answer(data.problems))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label}: {np.mean(choices == data.answers):.1%}, {len(choices) / cpu:.2f} a CPU s ({wall:.0f} s)")
    return choices


def speed(workspace, data):
    with workspace._solver("hybrid", "default", SolverSettings(evidence="brief")) as solver:
        ours = timed("hybrid", lambda problems: [p.choice for p in solver.solve(problems)], data)
    model = AutoModelForMaskedLM.from_pretrained(DEFAULT_BACKBONE).eval()
    tokeniser, adapter = AutoTokenizer.from_pretrained(DEFAULT_BACKBONE), load_arrays(SHIPPED_ADAPTER, "")[0]
    for name, module in model.roberta.encoder.layer.named_modules():
        merge(adapter, name, module)
    plain = timed("plain loop", lambda problems: [plain_choice(model, tokeniser, p) for p in problems], data)
    print(f"The same answer to {np.sum(ours == plain)} of {len(ours)}")


def evidence(workspace, data, count=60):
    problems = random.Random(1).sample(data.problems, count)
    citing = workspace._lm_solver("default", SolverSettings(evidence="words"), None)
    citing.read(problems[:2])
    began = time.process_time()
    readings = citing.read(problems)
    print(f"lm with words: {count / (time.process_time() - began):.2f} a CPU second")
    cited = [(problem, reading) for problem, reading in zip(problems, readings, strict=True) if reading.words]
    first = np.mean([reading.words[0].weight for _, reading in cited])
    print(f"A word is cited for {len(cited)} of {count}. Without the first, the lead falls by {first:.2f}")

    places = np.bincount([len(reading.words) for reading in readings])
    print(f"Problems by the number of words cited: {places.tolist()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("speed", "evidence"))
    parser.add_argument("workspace")
    parser.add_argument("dataset")
    arguments = parser.parse_args()
    {"speed": speed, "evidence": evidence}[arguments.step](
        Workspace(arguments.workspace), dataset(arguments.dataset)
    )
