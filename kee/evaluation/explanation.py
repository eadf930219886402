"""One item in full, for `kee explain` and the report; and the causes of all errors, for an evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from kee.errors import KeeError
from kee.evaluation.accuracy import Evaluation, Item
from kee.evaluation.causes import CAUSES, Analyst, Diagnosis, Link
from kee.evaluation.comparison import Result
from kee.evaluation.cues import Cues, find_cues
from kee.evaluation.similarity import ScoredPair, SimilaritySet
from kee.graph.path_query import path_query
from kee.problems import ChoiceProblem, Dataset, PronounProblem
from kee.solvers.mentions import find_mentions, without_clitic
from kee.text import find_tokens

Content = Dataset[Any] | SimilaritySet
_BATCH = 200
_LINKS_SHOWN = 2
"""For each choice, unless it has more direct ones."""


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    role: str
    """pronoun, choice or cue"""
    choice: int | None = None


@dataclass(frozen=True)
class Answer:
    solver: str | None
    model: str
    item: Item | ScoredPair


@dataclass(frozen=True)
class _Shown:
    text: str
    """The passage, or the two words of a pair."""
    marks: Sequence[Mark] = ()
    choices: Sequence[str] = ()
    question: str = ""
    kind: str = ""
    scenario: str = ""


@dataclass(frozen=True, kw_only=True)
class Explanation(_Shown):
    id: str
    answers: list[Answer]
    """The first is the one explained, and the others are those it is compared with."""
    cause: str | None
    """None where it is right."""
    reason: str | None
    cues: list[str]
    unknown: list[str]
    links: list[Link]
    cypher: str


class Explainer:
    """`results` score the same content, `analyst` has the vectors of the first, and `notes` are on causes."""

    def __init__(
        self, content: Content, results: Sequence[Result], analyst: Analyst, notes: list[str]
    ) -> None:
        self._content, self._results, self._analyst, self.notes = content, results, analyst, notes
        self._diagnosis, self._cues = cache(self._diagnose), cache(self._find_cues)
        pairs = content.twins if isinstance(content, Dataset) else ()
        self._twins = {one: other for pair in pairs for one, other in (pair, pair[::-1])}

    def with_causes(self) -> Result:
        result = self._results[0]
        errors = [place for place in range(result.total) if not result.items[place].correct]
        caused = {place: self._with_cause(place) for place in self._prepared(errors)}
        items = [caused.get(place, result.items[place]) for place in range(result.total)]
        causes = [item.cause for item in items]
        found: dict[str, Any] = {"items": items, "causes": {cause: causes.count(cause) for cause in CAUSES}}
        return replace(result, notes=[*result.notes, *self.notes], **found)

    def explain_all(self) -> Iterator[Explanation]:
        return map(self.explain, self._prepared(range(self._results[0].total)))

    def _prepared(self, places: Sequence[int]) -> Iterator[int]:
        """Each place, once the graph has been asked about the words of a batch of them."""
        for first in range(0, len(places), _BATCH):
            batch = places[first : first + _BATCH]
            self._analyst.prepare(word for place in batch for word in self._words(place))
            yield from batch

    def _words(self, place: int) -> list[str]:
        item = self._results[0].items[place]
        return [item.first, item.second] if isinstance(item, ScoredPair) else self._cues(place)[1].words

    def _with_cause(self, place: int) -> Item | ScoredPair:
        item, diagnosis = self._results[0].items[place], self._diagnosis(place)
        return replace(item, cause=diagnosis.cause) if diagnosis else item

    def explain(self, place: int) -> Explanation:
        answers = [
            Answer(
                result.solver if isinstance(result, Evaluation) else None, result.model, result.items[place]
            )
            for result in self._results
        ]
        item, diagnosis = answers[0].item, self._diagnosis(place)
        cause, reason = diagnosis or (None, None)
        answers[0] = replace(answers[0], item=self._with_cause(place))
        if isinstance(item, ScoredPair):
            cues, links = [item.first, item.second], self._analyst.pair_links(item, hops=2)
            shown, unknown = _Shown(" / ".join(cues)), self._analyst.unknown(cues)
        else:
            problem, words = self._cues(place)
            choices = range(len(problem.choices))
            links = [one for n in choices for one in self._analyst.links(words, n, at_least=_LINKS_SHOWN)]
            cues, shown = words.context, _shown(problem, words)
            unknown = self._analyst.unknown(words.words)
        return Explanation(
            **vars(shown),
            id=item.id,
            answers=answers,
            cause=cause,
            reason=reason,
            cues=cues,
            unknown=unknown,
            links=links,
            cypher=path_query(link.path for link in links),
        )

    def _diagnose(self, place: int) -> Diagnosis | None:
        item = self._results[0].items[place]
        if item.correct:
            return None
        if isinstance(item, ScoredPair):
            return self._analyst.diagnose_pair(item)
        return self._analyst.diagnose(item, self._cues(place)[1])

    def _find_cues(self, place: int) -> tuple[PronounProblem | ChoiceProblem, Cues]:
        item = self._results[0].items[place]
        assert isinstance(self._content, Dataset) and isinstance(item, Item)
        problems = self._content.problems
        twin = problems[self._twins[place]] if place in self._twins else None
        return problems[place], find_cues(problems[place], item.evidence, twin)


def narrowed(content: Content, id: str, name: str) -> tuple[Content, int]:
    """As little as it takes to explain an item, and the item's place in that.

    A word pair goes by its number, or by its words as in cat/dog, and is ranked among all the others.
    """
    if isinstance(content, SimilaritySet):
        ids = ["/".join(pair) if "/" in id else str(number) for number, pair in enumerate(content.pairs, 1)]
    else:
        ids = [problem.id for problem in content.problems]
    if id not in ids:
        raise KeeError(f"{name} has no item {id!r}. Its ids run from {ids[0]} to {ids[-1]}; check --dataset.")
    place = ids.index(id)
    if isinstance(content, SimilaritySet):
        return content, place
    places = [place, *(other for pair in content.twins if place in pair for other in pair if other != place)]
    problems, answers = [content.problems[at] for at in places], [content.answers[at] for at in places]
    return Dataset(problems, answers, [(0, 1)] if len(places) > 1 else ()), 0


def _shown(problem: PronounProblem | ChoiceProblem, cues: Cues) -> _Shown:
    if isinstance(problem, ChoiceProblem):
        marks = _apart(_word_marks(problem.story, cues))
        return _Shown(problem.story, marks, problem.choices, problem.question, problem.kind, problem.scenario)
    marks = _apart(
        [*_mention_marks(problem), *(m for m in _word_marks(problem.text, cues) if m.role == "cue")]
    )
    return _Shown(problem.text, marks, problem.choices)


def _mention_marks(problem: PronounProblem) -> Iterator[Mark]:
    yield Mark(problem.offset, problem.offset + len(problem.pronoun), "pronoun")
    tokens = find_tokens(problem.text)
    spans = problem.spans or [
        span and (tokens[span.start].start, tokens[span.end - 1].end)
        for span in find_mentions(problem).candidates
    ]
    yield from (Mark(*span, "choice", choice) for choice, span in enumerate(spans) if span)


def _word_marks(text: str, cues: Cues) -> list[Mark]:
    roles: dict[str, tuple[str, int | None]] = dict.fromkeys(cues.context, ("cue", None))
    roles |= {word: ("choice", choice) for choice, words in enumerate(cues.choices) for word in words}
    found = ((token, roles.get(without_clitic(token.word))) for token in find_tokens(text))
    return [Mark(token.start, token.end, *role) for token, role in found if role]


def _apart(marks: list[Mark]) -> list[Mark]:
    """In the text's order. Of two that overlap, the earlier in the list stays."""
    kept, covered = [], set[int]()
    for mark in marks:
        if covered.isdisjoint(range(mark.start, mark.end)):
            covered.update(range(mark.start, mark.end))
            kept.append(mark)
    return sorted(kept, key=lambda mark: mark.start)
