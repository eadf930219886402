"""A problem as a text with a gap, and each candidate as it would be written there."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from kee.problems import PronounProblem
from kee.solvers.mentions import DETERMINERS, find_mentions
from kee.solvers.substitution import is_possessive, possessive
from kee.text import find_tokens

_SKIP = " ... "
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")
_SENTENCE_ENDED = re.compile(r"""(?:^|[.!?]["')]*\s)[\s"'(]*$""")
_NOT_AN_ARTICLE = re.compile(r"(?:\d|some|this|that|these|those|all|both|each|every|many|several|two)\w*$")


class Reach(NamedTuple):
    """In words. Cost grows with length, and words further off seldom change the answer."""

    before: int = 120
    after: int = 50
    around_a_candidate: int = 15


class Filling(NamedTuple):
    """Only `name` is scored: an article or an "'s" is easy to guess, and would flatter its candidate."""

    article: str
    name: str
    ending: str


@dataclass(frozen=True)
class Slot:
    before: str
    after: str
    fillings: tuple[Filling, ...]
    shortened: bool


def slot_of(problem: PronounProblem) -> Slot:
    read = shortened(problem, Reach())
    before = _plain(read.text[: read.offset]).lstrip()
    after = _plain(read.text[read.offset + len(read.pronoun) :]).rstrip()
    owning = is_possessive(problem.pronoun, after, before)
    starts_sentence = _SENTENCE_ENDED.search(before[-20:]) is not None
    fillings = []
    for candidate in problem.candidates:
        article, name = _article_and_name(_plain(candidate).strip(), problem)
        if starts_sentence:
            article, name = (_capital(article), name) if article else ("", _capital(name))
        fillings.append(Filling(article, name, possessive(name)[len(name) :] if owning else ""))
    return Slot(before, after, tuple(fillings), read.text != problem.text)


def _article_and_name(candidate: str, problem: PronounProblem) -> tuple[str, str]:
    candidate = candidate.removesuffix("'s") or candidate
    first, _, rest = candidate.partition(" ")
    if rest and first.lower() in DETERMINERS:
        return f"{'the' if first.lower() in ('a', 'an') else first.lower()} ", rest
    # A blank, as in "the _ was small", has its article in the text.
    if not problem.pronoun.isalpha() or not first.islower() or _NOT_AN_ARTICLE.match(first):
        return "", candidate
    determined = rf"(?i)(?:\b(?:{'|'.join(DETERMINERS)})|['’]s)\s+(?:[\w-]+\s+)?{re.escape(first)}\b"
    return "the " if re.search(determined, problem.text) else "", candidate


def shortened(problem: PronounProblem, reach: Reach) -> PronounProblem:
    """With only the words near the pronoun and near each candidate."""
    text, start = problem.text, problem.offset
    tokens = find_tokens(text)
    place = sum(token.end <= start for token in tokens)
    if place <= reach.before and len(tokens) - place <= reach.after:
        return problem
    parts = [(place - reach.before, place + reach.after)]
    for span in filter(None, find_mentions(problem).candidates):
        parts.append((span.start - reach.around_a_candidate, span.end + reach.around_a_candidate))
    kept, reached, offset = "", 0, 0
    for first, last in sorted(parts):
        opening = max(tokens[first].start if first > 0 else 0, reached)
        closing = max(tokens[last].start if last < len(tokens) else len(text), reached)
        kept += _SKIP if kept and opening > reached else ""
        if opening <= start < closing:
            offset = len(kept) + start - opening
        kept, reached = kept + text[opening:closing], closing
    return replace(problem, text=kept, offset=offset, spans=())


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text).translate(_PLAIN_QUOTES)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
