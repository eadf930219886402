"""Where a problem's pronoun and candidates stand among its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kee.problems import PronounProblem
from kee.text import find_tokens, tokenise


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set("the a an my your his her its our their")
PREPOSITIONS = word_set("of in on at to for from with by into over under near about through upon behind")
_AFTER_THE_HEAD = PREPOSITIONS | word_set("who which that")
_EMPTY_WORDS = DETERMINERS | _AFTER_THE_HEAD | word_set("and or")


class Span(NamedTuple):
    """Words from `start` up to `end`, as in a slice."""

    start: int
    end: int


@dataclass(frozen=True)
class Mentions:
    words: list[str]
    pronoun: Span
    candidates: list[Span | None]
    """None for one that is not in the text."""


def without_clitic(word: str) -> str:
    return word.removesuffix("'s")


def find_mentions(problem: PronounProblem) -> Mentions:
    """A candidate stands at its nearest occurrence before the pronoun, else after it."""
    start, end = problem.offset, problem.offset + len(problem.pronoun)
    tokens = find_tokens(problem.text, cased=True)
    pronoun = Span(sum(token.end <= start for token in tokens), sum(token.start < end for token in tokens))
    text = [without_clitic(token.word.lower()) for token in tokens]
    text[pronoun.start : pronoun.end] = [""] * (pronoun.end - pronoun.start)
    names = [list(map(without_clitic, tokenise(candidate))) for candidate in problem.candidates]
    spans = []
    for name in names:
        rivals = {word for other in names if other != name for word in other}
        matches = (_nearest(text, phrase, pronoun) for phrase in _phrases(name, rivals))
        spans.append(next(filter(None, matches), None))
    return Mentions([token.word for token in tokens], pronoun, spans)


def _phrases(name: list[str], rivals: set[str]) -> Iterator[list[str]]:
    """Ever looser ways to find a name: whole, without its article, by its head word, by another word."""
    yield name
    if len(name) > 1 and name[0] in DETERMINERS:
        yield name[1:]
    after_head = next((i for i, word in enumerate(name) if word in _AFTER_THE_HEAD), len(name))
    for word in [*reversed(name[:after_head]), *name[after_head:]]:
        if word not in rivals and word not in _EMPTY_WORDS:
            yield [word]
            yield [word.removesuffix("s") if word.endswith("s") else word + "s"]


def _nearest(text: list[str], phrase: list[str], pronoun: Span) -> Span | None:
    if not any(phrase):
        return None
    for start in (*range(pronoun.start - 1, -1, -1), *range(pronoun.end, len(text))):
        if text[start] == phrase[0] and text[start : start + len(phrase)] == phrase:
            has_article = start > 0 and text[start - 1] in DETERMINERS and phrase[0] not in DETERMINERS
            return Span(start - has_article, start + len(phrase))
    return None
