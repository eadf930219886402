"""A problem as a text with a gap, and each candidate as it would be written there."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kee.problems import PronounProblem
from kee.solvers.mentions import DETERMINERS, find_mentions
from kee.solvers.substitution import is_possessive, possessive
from kee.text import find_tokens

# In words. Cost grows with length, and words further off seldom change the answer.
_BEFORE, _AFTER, _AROUND_A_CANDIDATE = 120, 50, 15
_SKIP = " ... "
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")
_SENTENCE_ENDED = re.compile(r"""(?:^|[.!?]["')]*\s)[\s"'(]*$""")
_NOT_AN_ARTICLE = re.compile(r"(?:\d|some|this|that|these|those|all|both|each|every|many|several|two)\w*$")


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
    before, after, shortened = _surroundings(problem)
    owning = is_possessive(problem.pronoun, after)
    starts_sentence = _SENTENCE_ENDED.search(before[-20:]) is not None
    fillings = []
    for candidate in problem.candidates:
        article, name = _article_and_name(_plain(candidate).strip(), problem)
        if starts_sentence:
            article, name = (_capital(article), name) if article else ("", _capital(name))
        fillings.append(Filling(article, name, possessive(name)[len(name) :] if owning else ""))
    return Slot(before, after, tuple(fillings), shortened)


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


def _surroundings(problem: PronounProblem) -> tuple[str, str, bool]:
    """The text on each side of the pronoun; of a long one, the words near it and near each candidate."""
    text, start, end = problem.text, problem.offset, problem.offset + len(problem.pronoun)
    tokens = find_tokens(text)
    place = sum(token.end <= start for token in tokens)
    if place <= _BEFORE and len(tokens) - place <= _AFTER:
        return _plain(text[:start]).lstrip(), _plain(text[end:]).rstrip(), False
    reaches = [(place - _BEFORE, place + _AFTER)]
    for span in filter(None, find_mentions(problem).candidates):
        reaches.append((span.start - _AROUND_A_CANDIDATE, span.end + _AROUND_A_CANDIDATE))
    kept, reached, gap = "", 0, 0
    for first, last in sorted(reaches):
        opening = max(tokens[first].start if first > 0 else 0, reached)
        closing = max(tokens[last].start if last < len(tokens) else len(text), reached)
        kept += _SKIP if kept and opening > reached else ""
        if opening <= start < closing:
            gap = len(kept) + start - opening
        kept, reached = kept + text[opening:closing], closing
    return _plain(kept[:gap]).lstrip(), _plain(kept[gap + end - start :]).rstrip(), kept != text


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text).translate(_PLAIN_QUOTES)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
