"""The pronouns that a request asks about, each with its candidates: found ones, or the caller's."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kee.errors import KeeError
from kee.plain_text import PlainText, plain
from kee.problems import Prediction, PronounProblem
from kee.resolution.handover import Excerpt, hand_over
from kee.resolution.results import Mention
from kee.resolution.settings import Request
from kee.solvers.salience.document import Document
from kee.solvers.salience.locating import candidate_spans
from kee.solvers.salience.network import shipped_network
from kee.solvers.salience.ranking import Ranking, rank_pronouns
from kee.solvers.salience.reasons import reasons

WHOLE_TEXT = 2000
"""In characters. Of a longer text, a solver reads the sentences round the pronoun and the candidates."""
_LEAST_LISTED = 3e-4
_BEFORE, _AFTER = 1000, 300

Span = tuple[int, int]


class Question(NamedTuple):
    pronoun: Span
    candidates: list[Mention]
    task: PronounProblem | Prediction
    """A problem for the solver, or the ranker's own answer."""
    flags: tuple[str, ...] = ()
    priors: tuple[float, ...] = ()
    """Of found candidates. The task covers only the first few."""


def asked_pronouns(text: PlainText, document: Document, request: Request) -> list[Span]:
    """`document` and the spans are of the plain text, and the request's offset of the saved one."""
    if request.pronoun is None and request.offset is None:
        return [(one.start, one.end) for one in document.pronouns]
    word = plain(request.pronoun or "")
    spans = sorted((one.start, one.end) for one in document.pronouns + document.dummies)
    if word:
        # With the caller's candidates, any word may be asked about: "I", or WinoGrande's blank.
        found = [match.span() for match in _occurrences(word, document.text)]
        spans = found if request.candidates else sorted(set(spans) & set(found))
    what = f"{word!r:.40}" if word else "a third-person pronoun"
    if request.offset is None:
        if not spans:
            raise KeeError(
                f"The text has no third-person pronoun {word!r:.40}. Name one that it has, or none."
            )
        return spans
    offset, ends = request.offset, dict(spans)
    for start in text.readings(offset):
        if start in ends:
            return [(start, ends[start])]
    starts = (text.outward(*span)[0] for span in spans)
    nearest = min(starts, key=lambda start: abs(start - offset), default=None)
    hint = "The text has none" if nearest is None else f"The nearest is at {nearest}"
    raise KeeError(f"Offset {offset} is not on {what}. {hint}; offsets count characters from 0.")


def found_questions(document: Document, pronouns: list[Span], has_solver: bool) -> Iterator[Question]:
    starts = {start for start, _ in pronouns}
    wanted = [dummy for dummy in document.dummies if dummy.start in starts]
    for ranking in rank_pronouns(document, shipped_network(), wanted):
        pronoun = ranking.pronoun
        if pronoun.start in starts:
            problem = hand_over(document, ranking, str(pronoun.start)) if has_solver else None
            priors = tuple(prior for prior in ranking.probabilities if prior >= _LEAST_LISTED)
            candidates = [
                mention(document, (one.start, one.end)) for one in ranking.candidates[: len(priors)]
            ]
            task = problem or _own_answer(ranking, priors)
            yield Question((pronoun.start, pronoun.end), candidates, task, priors=priors)


def _own_answer(ranking: Ranking, shares: tuple[float, ...]) -> Prediction:
    if not shares:
        return Prediction(None, 0.0, (), flags=("no candidate",))
    rival = 1 if len(ranking.candidates) > 1 else None
    return Prediction(0, shares[0], shares, tuple(reasons(ranking, shipped_network(), 0, rival, 0)))


def given_questions(document: Document, pronouns: list[Span], names: Sequence[str]) -> Iterator[Question]:
    text = document.text
    places = [[match.start() for match in _occurrences(name, text)] for name in names]
    for start, end in pronouns:
        if len(text) <= WHOLE_TEXT:
            problem = PronounProblem(str(start), text, text[start:end], start, tuple(names))
            spans, flags = candidate_spans(problem), []
        else:
            near = range(document.sentence_at(start - _BEFORE), document.sentence_at(end + _AFTER) + 1)
            nearest = (found[max(bisect_left(found, start) - 1, 0)] for found in places if found)
            excerpt = Excerpt(document, (*near, *map(document.sentence_at, nearest)))
            problem = PronounProblem(
                str(start), excerpt.text, text[start:end], excerpt.inward(start), tuple(names)
            )
            spans = [
                span and (excerpt.outward(span[0]), excerpt.outward(span[1]))
                for span in candidate_spans(problem)
            ]
            flags = ["judged by the sentences round the pronoun and its candidates"]
        candidates = [
            mention(document, span) if span else Mention(name, None, None)
            for name, span in zip(names, spans, strict=True)
        ]
        yield Question((start, end), candidates, problem, tuple(flags))


def mention(document: Document, span: Span) -> Mention:
    return Mention(document.text[span[0] : span[1]], *span)


def _occurrences(phrase: str, text: str) -> Iterator[re.Match[str]]:
    words = r"\s+".join(map(re.escape, phrase.split()))
    return re.finditer(rf"(?i)(?<![^\W_]){words}(?![^\W_])", text)
