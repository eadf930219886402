"""Why a reading solver answered as it did, and what the graph knows that bears on it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from kee.problems import ChoiceProblem, Evidence, Prediction, Solver
from kee.solvers.content_words import content_words
from kee.solvers.lm_reader import PASSAGE
from kee.solvers.relevance import Relevance
from kee.solvers.salience.tokens import split_sentences

if TYPE_CHECKING:
    from kee.graph.paths import PathFinder

STORY = "story"
"""The source of evidence that is a sentence."""
MATTERS = 0.5
"""The least fall in the answer's log odds for which a sentence is cited."""
_AT_ONCE, _MOST_TRIED = 3, 12
_EDGES = 3
_ANSWER_WORDS, _STORY_WORDS = 4, 12
_HOPS = 2
_TINY = 1e-30


def with_sentences(
    solver: Solver[ChoiceProblem], problem: ChoiceProblem, prediction: Prediction
) -> Prediction:
    """Adds the sentences without which the solver is less sure, found by reading the story without them.

    They are tried a few at a time, those that share most with the question and answer first. Where the story
    says a thing twice neither sentence matters alone, so a group is also removed as a whole.
    """
    choice = prediction.choice
    if choice is None:
        return prediction
    story = next((each.text for each in prediction.evidence if each.source == PASSAGE), problem.story)
    spans = _sentence_spans(story)
    relevance = Relevance([story[start:end] for start, end in spans])(
        problem.question, problem.choices[choice]
    )
    ranked = [spans[i] for i in sorted(range(len(spans)), key=lambda i: -relevance[i])][:_MOST_TRIED]

    def fall(removed: list[tuple[int, int]]) -> float:
        rest = story
        for start, end in sorted(removed, reverse=True):
            rest = rest[:start] + rest[end:].lstrip()
        (without,) = solver.solve([replace(problem, story=rest.strip() or ".")])
        return _log_odds(prediction, choice) - _log_odds(without, choice)

    cited: list[Evidence] = []
    for first in range(0, len(ranked), _AT_ONCE):
        group = ranked[first : first + _AT_ONCE]
        if (together := fall(group)) >= MATTERS:
            falls = sorted(((fall([span]), span) for span in group), reverse=True)
            cited = [Evidence(STORY, story[slice(*span)], choice, f) for f, span in falls if f >= MATTERS]
            joined = " … ".join(story[slice(*span)] for span in sorted(group))
            cited = cited or [Evidence(STORY, joined, choice, together)]
            break
    own = [each for each in prediction.evidence if each.source not in (PASSAGE, STORY)]
    closest = [] if cited else [Evidence(STORY, story[slice(*span)], choice, 0.0) for span in ranked[:1]]
    return replace(prediction, evidence=(*cited, *own), related=(*closest, *prediction.related))


def with_related_edges(finder: "PathFinder", problem: ChoiceProblem, prediction: Prediction) -> Prediction:
    """Adds the cheapest paths from the answer's words to the question's and the cited sentence's."""
    choice = prediction.choice
    if choice is None:
        return prediction
    shown = (*prediction.evidence, *prediction.related)
    sentence = next((each.text for each in shown if each.source == STORY), "")
    answer = content_words(problem.choices[choice], {})[:_ANSWER_WORDS]
    asked = content_words(f"{problem.question} {sentence}", {})[:_STORY_WORDS]
    # "Yes" has no words of its own, so the question stands for it.
    if not set(answer) - {"yes"}:
        answer = content_words(problem.question, {})[:_ANSWER_WORDS]
    paths = sorted(_paths(finder, answer, [word for word in asked if word not in answer]))
    texts = {each.text for each in shown}
    edges = dict.fromkeys(Evidence(kb, text, choice, 0.0) for *_, kb, text in paths if text not in texts)
    return replace(prediction, related=(*prediction.related, *list(edges)[:_EDGES]))


def _paths(finder: "PathFinder", starts: list[str], ends: list[str]) -> Iterator[tuple[int, float, str, str]]:
    finder.prepare([*starts, *ends])
    for start, end in product(starts, ends):
        for path in finder.paths(start, end, 1, _HOPS).paths:
            if path.steps:
                yield len(path.steps), path.cost, path.steps[0].kb, str(path)


def _sentence_spans(story: str) -> list[tuple[int, int]]:
    return [(tokens[0].start, tokens[-1].end) for tokens in split_sentences(story)]


def _log_odds(prediction: Prediction, choice: int) -> float:
    others = math.fsum(score for other, score in enumerate(prediction.scores) if other != choice)
    return math.log(max(prediction.scores[choice], _TINY) / max(others, _TINY))
