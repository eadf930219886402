"""Names and short noun phrases in running text, found with no tagger, at the speed that a corpus needs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kee.solvers.mentions import DETERMINERS, PREPOSITIONS, Span, without_clitic, word_set
from kee.text import find_tokens

FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | word_set(
        "and or but as if so than that which who when where while because is are was were has have had will "
        "would can could did does not i you he she it we they him them me us this these those there"
    )
)
_NOT_NOUNS = FUNCTION_WORDS | word_set("same other first last most more best few little own very great")
_TITLES = word_set("mr mrs ms dr st")
_STOPS = frozenset(".!?")
_OPENERS = frozenset(".!?:\n\"“‘'")


class Mention(NamedTuple):
    span: Span
    head: str
    is_name: bool


class Stretch:
    def __init__(self, text: str, nouns: set[str]) -> None:
        tokens = find_tokens(text, cased=True)
        self.words = [token.word for token in tokens]
        self.marks = [".", *(text[one.end : other.start].strip() for one, other in pairwise(tokens)), "."]
        """The punctuation before each word, and after the last."""
        self.mentions = list(_find_mentions(self.words, self.marks, nouns))

    def sentence_bounds(self) -> list[int]:
        stops = (i for i, mark in enumerate(self.marks[:-1]) if i and not _STOPS.isdisjoint(mark))
        return [0, *(i for i in stops if self.words[i - 1].lower() not in _TITLES), len(self.words)]


def _find_mentions(words: list[str], marks: list[str], nouns: set[str]) -> Iterator[Mention]:
    """Names and short noun phrases, with no tagger.

    A name is a run of capitalised words that also occur so within a sentence. A noun is a word that has
    stood between a determiner and punctuation or a function word; `nouns` gathers them.
    """
    lower = [*(without_clitic(word.lower()) for word in words), ""]
    names = set()
    for i in range(1, len(words)):
        if words[i].istitle() or without_clitic(words[i]).istitle():
            if _OPENERS.isdisjoint(marks[i]) or lower[i - 1] in _TITLES:
                names.add(lower[i])
        elif (
            lower[i - 1] in DETERMINERS and not marks[i] and (marks[i + 1] or lower[i + 1] in FUNCTION_WORDS)
        ):
            nouns.add(lower[i])
    names = (names | _TITLES) - FUNCTION_WORDS
    nouns -= _NOT_NOUNS

    def joined(i: int) -> bool:
        return not marks[i] or (lower[i - 1] in _TITLES and i < len(words))

    start = 0
    while start < len(words):
        end = start + 1
        if lower[start] in DETERMINERS:
            while end < start + 4 and joined(end) and lower[end] not in FUNCTION_WORDS:
                end += 1
                if lower[end - 1] in nouns and lower[end] not in nouns:
                    break
            if lower[end - 1] in nouns:
                yield Mention(Span(start, end), lower[end - 1], False)
        elif lower[start] in names and words[start][0].isupper():
            while joined(end) and lower[end] in names and words[end][0].isupper():
                end += 1
            yield Mention(Span(start, end), lower[end - 1], True)
        start = end
