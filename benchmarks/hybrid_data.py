"""The problems on which hybrid is fitted and scored, and a store of the language model's readings of them."""

import dbm.dumb
import hashlib
import json
import random
from pathlib import Path

import numpy as np
from resolve_data import texts

from kee.catalogue import locate
from kee.evaluation.datasets import DataSource
from kee.evaluation.overlap import OverlapFilter
from kee.problems import PronounProblem
from kee.progress import SILENT
from kee.resolution.labelled import Gold, LabelledProblem, labelled_problems, problem_texts
from kee.solvers.lm.solver import Reading
from kee.solvers.salience.phrases import Kind
from kee.solvers.settings import SolverSettings

NEARBY = 250


class StoredReadings:
    """Stands in for the lm solver, and runs it only on problems that it has not seen."""

    def __init__(self, workspace, folder, **options):
        self.load = lambda: workspace._lm_solver("default", SolverSettings(evidence="brief", **options), None)
        self.store = dbm.dumb.open(str(Path(folder) / "-".join(["readings", *options.values()])))  # noqa: SIM115

    def read(self, problems):
        keys = [hashlib.sha256(repr((p.text, p.offset, p.candidates)).encode()).hexdigest() for p in problems]
        new = [(key, problem) for key, problem in zip(keys, problems, strict=True) if key not in self.store]
        for start in range(0, len(new), 200):
            part = dict(new[start : start + 200])
            for key, reading in zip(part, self.load().read(list(part.values())), strict=True):
                self.store[key] = json.dumps(reading.scores.tolist())
        return [Reading(np.array(json.loads(self.store[key]), np.float32), [], ()) for key in keys]


def split_dpr(folder):
    """Every fifth pair of DPR's training problems is kept from the adapter, for fitting the ranker."""
    blocks = [block.strip() for block in locate("dpr-train").read_text().split("\n\n") if block.strip()]
    for name, kept in (("fit", False), ("tune", True)):
        part = [block for i, block in enumerate(blocks) if (i // 2 % 5 == 0) == kept]
        (Path(folder) / f"dpr-{name}.txt").write_text("".join(block + "\n\n" for block in part))
    return Path(folder) / "dpr-tune.txt"


def dataset(name):
    return DataSource(name, "utf-8", SILENT).problems(PronounProblem)


def clean(name):
    return OverlapFilter().problems(dataset(name))


def given(data):
    pairs = zip(data.problems, data.answers, strict=True)
    return [LabelledProblem(problem, (answer,)) for problem, answer in pairs if answer is not None]


def with_any_rival(marked_texts):
    """Each pronoun's antecedent against another noun phrase nearby, which teaches what a clash means.

    The public sets cannot: their candidates were chosen to agree with the pronoun.
    """
    draw = random.Random(1)
    for marked in marked_texts:
        gold = Gold(marked)
        document = gold.document
        nouns = [one for found in document.phrases for one in found if one.kind != Kind.PRONOUN]
        for pronoun in (one for one in document.pronouns if one in gold.entities):
            start = document.sentences[document.sentence_at(max(0, pronoun.start - NEARBY))][0].start
            near = [one for one in nouns if start <= one.start and one.end <= pronoun.start]
            right = [one for one in near if gold.entity(one) == gold.entities[pronoun]]
            wrong = [one for one in near if one not in right]
            if right and wrong:
                pair = sorted((right[-1], draw.choice(wrong)), key=lambda one: one.start)
                first = min(pair[0].head.sentence, pronoun.head.sentence)
                start, end = (
                    document.sentences[first][0].start,
                    document.sentences[pronoun.head.sentence][-1].end,
                )
                text, names = document.text[start:end], tuple(map(document.words, pair))
                problem = PronounProblem(marked.name, text, pronoun.head.text, pronoun.start - start, names)
                yield LabelledProblem(problem, (pair.index(right[-1]),))


def sample(items, count):
    """Each item's chance does not depend on the others, so stored readings outlive a change to the rest."""
    return sorted(items, key=lambda item: hashlib.sha256(repr(item.problem.id).encode()).digest())[:count]


def agreement_problems():
    rivals = [item for name in ("passages-fit", "litbank-fit") for item in with_any_rival(texts(name))]
    return [*rivals[:3000], *given(clean("dpr-train")), *given(clean("gap"))[:500]]


def tuning_sets(folder):
    """Sampled, since the language model reads a few problems a second."""
    dpr = clean(split_dpr(folder))
    return {
        "given": {
            "DPR": given(dpr),
            "WinoGrande dev": sample(given(clean("winogrande-dev")), 400),
            "sample PDPs": given(clean("pdp-samples.jsonl")),
            "GAP validation": sample(given(clean("gap-validation")), 80),
        },
        "found": {
            "DPR": list(labelled_problems(problem_texts(dpr))),
            "WinoGrande dev": sample(labelled_problems(texts("winogrande-dev", guarded=True)), 80),
            "sample PDPs": list(labelled_problems(texts("pdp-samples.jsonl", guarded=True))),
            "GAP validation": sample(labelled_problems(texts("gap-validation", guarded=True)), 50),
            "passages": list(labelled_problems(texts("passages-tune"))),
            "LitBank": sample(labelled_problems(texts("litbank-tune")), 250),
        },
    }
