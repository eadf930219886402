"""Pairs from plain text: a repeated name or noun is hidden behind a pronoun, so its answer is known."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from kee.corpus import read_paragraphs
from kee.progress import Advance
from kee.solvers.mentions import DETERMINERS, PREPOSITIONS, Span, without_clitic, word_set
from kee.solvers.pairs import Pair, Passage
from kee.text import find_tokens

# About three sentences, as in the paper.
_LOOK_BACK = 50
_CONTEXT = 20
_MOST_RIVALS = 2
_STRETCH_CHARACTERS = 30_000
_FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | word_set(
        "and or but as if so than that which who when where while because is are was were has have had will "
        "would can could did does not i you he she it we they him them me us this these those there"
    )
)
_NOT_NOUNS = _FUNCTION_WORDS | word_set("same other first last most more best few little own very great")
_TITLES = word_set("mr mrs ms dr st")
_OPENERS = frozenset(".!?:\n\"“‘'")


class _Mention(NamedTuple):
    span: Span
    head: str
    is_name: bool


def self_made_pairs(files: Sequence[Path], encoding: str, limit: int, advance: Advance) -> Iterator[Passage]:
    """An even share from the start of each file, so that a huge corpus costs no more than a small one."""
    nouns: set[str] = set()
    made = 0
    for number, file in enumerate(files):
        target = made + (limit - made) // (len(files) - number)
        for passage in (found for text in _stretches(file, encoding) for found in _hide_repeats(text, nouns)):
            if made + 2 > target:
                break
            pairs = passage.pairs[: target - made]
            made += len(pairs)
            advance(len(pairs))
            yield Passage(passage.words, pairs)


def _stretches(file: Path, encoding: str) -> Iterator[str]:
    """Lines are joined, since many corpora wrap them or hold one sentence on each."""
    text = ""
    for paragraph in read_paragraphs(file, encoding):
        text += paragraph + " "
        if len(text) > _STRETCH_CHARACTERS:
            yield text
            text = ""
    yield text


def _hide_repeats(text: str, nouns: set[str]) -> Iterator[Passage]:
    tokens = find_tokens(text, cased=True)
    words = [token.word for token in tokens]
    # marks[i] is the punctuation before word i.
    marks = [".", *(text[one.end : other.start].strip() for one, other in pairwise(tokens)), "."]
    recent: list[_Mention] = []
    for mention in _find_mentions(words, marks, nouns):
        recent = [other for other in recent if other.span.start >= mention.span.start - _LOOK_BACK]
        earlier = [other for other in recent if other.head == mention.head]
        recent = [other for other in recent if other.head != mention.head]
        rivals = [other for other in recent if other.is_name == mention.is_name][-_MOST_RIVALS:]
        if earlier and rivals:
            yield _passage(words, mention, [*earlier, *reversed(rivals)])
        recent.append(mention)


def _passage(words: list[str], hidden: _Mention, candidates: list[_Mention]) -> Passage:
    """The first candidate is the right one."""
    start, end = hidden.span
    first = max(0, min(candidate.span.start for candidate in candidates) - _CONTEXT)
    # A name does not tell its gender, so the two pronouns take turns.
    pronoun = ("he", "she")[start % 2] if hidden.is_name else "it"
    at = Span(start - first, start - first + 1)
    return Passage(
        [*words[first:start], pronoun, *words[end : end + _CONTEXT]],
        [
            Pair(at, Span(span.start - first, span.end - first), head == hidden.head)
            for span, head, _ in candidates
        ],
    )


def _find_mentions(words: list[str], marks: list[str], nouns: set[str]) -> Iterator[_Mention]:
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
            lower[i - 1] in DETERMINERS and not marks[i] and (marks[i + 1] or lower[i + 1] in _FUNCTION_WORDS)
        ):
            nouns.add(lower[i])
    names = (names | _TITLES) - _FUNCTION_WORDS
    nouns -= _NOT_NOUNS

    def joined(i: int) -> bool:
        return not marks[i] or (lower[i - 1] in _TITLES and i < len(words))

    start = 0
    while start < len(words):
        end = start + 1
        if lower[start] in DETERMINERS:
            while end < start + 4 and joined(end) and lower[end] not in _FUNCTION_WORDS:
                end += 1
                if lower[end - 1] in nouns and lower[end] not in nouns:
                    break
            if lower[end - 1] in nouns:
                yield _Mention(Span(start, end), lower[end - 1], False)
        elif lower[start] in names and words[start][0].isupper():
            while joined(end) and lower[end] in names and words[end][0].isupper():
                end += 1
            yield _Mention(Span(start, end), lower[end - 1], True)
        start = end
