"""`hybrid`: a log-linear ranker over the language model, the paper's solvers, the graph and the grammar."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from kee.bundled import DATA, REINSTALL
from kee.problems import Evidence, Prediction, PronounProblem
from kee.records import read_record
from kee.solvers.hybrid.cues import Cue, CueSource
from kee.solvers.hybrid.lm_cues import LoadSolver, Opinion, lm_opinions

WEIGHTS_FILE = DATA / "hybrid.json"
GRAPH_FEATURES = ("cause", "path")
_NOTICEABLE = 0.02
"""In log odds: half a point of confidence, at most."""
_LEAST_CHANCE_OF_NONE = 1e-4

Weights = Mapping[str, Mapping[str, float]]
"""By `kind_of` problem, then by feature."""


def kind_of(problem: PronounProblem) -> str:
    return "found" if problem.priors else "given"


def none_cues(problem: PronounProblem) -> list[Cue]:
    """Where candidates were found and not given, "none of them" is one more choice."""
    if not problem.priors:
        return []
    choice, chance = len(problem.candidates), max(1 - sum(problem.priors), _LEAST_CHANCE_OF_NONE)
    return [Cue("none", choice, math.log(chance), "", ""), Cue("none, bias", choice, 1.0, "", "")]


def shipped_weights() -> Weights:
    weights: Weights = read_record(WEIGHTS_FILE, REINSTALL)["weights"]
    return weights


class Hybrid:
    def __init__(self, lm: LoadSolver, sources: Sequence[CueSource], weights: Weights) -> None:
        self._lm, self._sources, self._weights = lm, sources, weights

    def solve(self, problems: Sequence[PronounProblem]) -> list[Prediction]:
        return [
            weigh(problem, opinion, self._weights[kind_of(problem)])
            for problem, opinion in zip(problems, self.opinions(problems), strict=True)
        ]

    def opinions(self, problems: Sequence[PronounProblem]) -> list[Opinion]:
        """The language model's, with the cues of every source."""
        others = [source(problems) for source in self._sources]
        return [
            opinion._replace(cues=[*opinion.cues, *(cue for cues in others for cue in cues[index])])
            for index, opinion in enumerate(lm_opinions(self._lm, problems))
        ]


def weigh(problem: PronounProblem, opinion: Opinion, weights: Mapping[str, float]) -> Prediction:
    count = len(problem.candidates)
    logits = np.zeros(count + bool(problem.priors), np.float32)
    for cue in (*opinion.cues, *none_cues(problem)):
        logits[cue.choice] += weights.get(cue.feature, 0) * cue.value
    chances = softmax(logits)[:count]
    second, best = map(int, chances.argsort(kind="stable")[-2:])
    reasons, related = _reasons(opinion.cues, weights, best, second)
    # The words explain the language model's choice, so they are reasons only where that was followed.
    words = [word for word in opinion.words if word.choice == best]
    prediction = Prediction.from_scores(chances.tolist(), [*words, *reasons], opinion.flags)
    return replace(prediction, confidence=float(chances[best]), related=tuple(related))


def _reasons(
    cues: Sequence[Cue], weights: Mapping[str, float], best: int, second: int
) -> tuple[list[Evidence], list[Evidence]]:
    """What moved the scores, the strongest first; and the graph's paths that did not."""
    pushes: dict[tuple[str, str, int, bool], float] = defaultdict(float)
    for cue in cues:
        push, of_graph = weights.get(cue.feature, 0) * cue.value, cue.feature in GRAPH_FEATURES
        if of_graph or cue.source == "agreement":
            pushes[cue.source, cue.text, cue.choice, of_graph] += push
        elif cue.choice in (best, second):  # every candidate has such a score, so only the lead tells
            pushes[cue.source, cue.text, best, False] += push if cue.choice == best else -push
    reasons, related = [], []
    for (source, text, choice, of_graph), push in sorted(pushes.items(), key=lambda item: -abs(item[1])):
        if abs(push) >= _NOTICEABLE:
            reasons.append(Evidence(source, text, choice, push))
        elif of_graph:
            related.append(Evidence(source, text, choice, push))
    return reasons, related
