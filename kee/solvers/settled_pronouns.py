"""Pairs from real pronouns that gender settles: one man and one woman stand before "he" or "she".

Writers repeat a name just where a pronoun would mislead, so hidden repeats teach the reverse of how pronouns
are used. These do not. Every pronoun of a passage is then given one gender, so that only the context tells.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from kee.solvers.mentions import Span, without_clitic
from kee.solvers.pairs import Pair, Passage
from kee.solvers.plain_mentions import FUNCTION_WORDS, Mention, Stretch
from kee.solvers.salience.tokens import Token
from kee.solvers.salience.traits import name_traits, noun_traits

_MAN, _WOMAN, _UNKNOWN = 1, -1, 0
_GENDERS = {"he": _MAN, "him": _MAN, "his": _MAN, "she": _WOMAN, "her": _WOMAN}
_FEMININE = {"he": "she", "him": "her", "his": "her"}
_SENTENCES = 3
_WORDS_BEFORE, _WORDS_AFTER = 70, 30
_CLEAR_LEAN = 0.4


def settled_pronouns(stretch: Stretch) -> Iterator[Passage]:
    lower = [*map(str.lower, stretch.words), ""]
    people = [
        (mention, gender)
        for mention in stretch.mentions
        if (gender := _gender(tuple(stretch.words[slice(*mention.span)]), mention.is_name)) is not None
    ]
    ends, bounds = [mention.span.end for mention, _ in people], stretch.sentence_bounds()
    for sentence, (first, last) in enumerate(pairwise(bounds)):
        for at in (i for i in range(first, last) if lower[i] in _GENDERS):
            for start in reversed(bounds[max(0, sentence + 1 - _SENTENCES) : sentence + 1]):
                before = people[bisect_left(ends, start + 1) : bisect_left(ends, at + 1)]
                latest = {(mention.head, gender): mention.span for mention, gender in before}
                if len(latest) < 2:
                    continue
                couple = sorted(gender for _, gender in latest) == [_WOMAN, _MAN]
                if couple and at - start <= _WORDS_BEFORE and _introduced(before, lower, start):
                    places = range(start, min(last, at + _WORDS_AFTER))
                    pronoun, meant = Span(at - start, at - start + 1), _GENDERS[lower[at]]
                    yield Passage(
                        [_regendered(stretch, lower, i, feminine=at % 2 == 1) for i in places],
                        [
                            Pair(pronoun, Span(span.start - start, span.end - start), gender == meant)
                            for (_, gender), span in latest.items()
                        ],
                    )
                break


def _introduced(people: list[tuple[Mention, int]], lower: list[str], start: int) -> bool:
    """A "he" before the man is first named would be someone from further back."""
    firsts = {gender: mention.span.start for mention, gender in reversed(people)}
    return all(
        first >= start and gender not in map(_GENDERS.get, lower[start : first + 1])
        for gender, first in firsts.items()
    )


def _regendered(stretch: Stretch, lower: list[str], i: int, feminine: bool) -> str:
    if feminine:
        return _FEMININE.get(lower[i], stretch.words[i])
    if lower[i] == "her":
        return "him" if stretch.marks[i + 1] or lower[i + 1] in FUNCTION_WORDS else "his"
    return "he" if lower[i] == "she" else stretch.words[i]


@lru_cache(1 << 17)
def _gender(words: tuple[str, ...], is_name: bool) -> int | None:
    """None for what is not one person."""
    tokens = [Token(word, without_clitic(word.lower()), 0, 0, tag="N") for word in words]
    traits = name_traits(tokens, has_article=False) if is_name else noun_traits(tokens[-1])
    lean = traits.gender or traits.name_gender * is_name
    if abs(lean) > _CLEAR_LEAN:
        return _MAN if lean > 0 else _WOMAN
    return _UNKNOWN if traits.person >= 0.5 and not traits.plural else None
