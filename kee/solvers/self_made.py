"""Pairs from plain text, whose answers are known with no labels."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kee.corpus import read_paragraphs
from kee.progress import Advance
from kee.solvers.mentions import Span
from kee.solvers.pairs import Pair, Passage
from kee.solvers.plain_mentions import Mention, Stretch

# About three sentences, as in the paper.
_LOOK_BACK = 50
_CONTEXT = 20
_MOST_RIVALS = 2
_STRETCH_CHARACTERS = 30_000


def self_made_pairs(
    files: Sequence[Path],
    encoding: str,
    limit: int,
    advance: Advance,
    make: Callable[[Stretch], Iterator[Passage]],
) -> Iterator[Passage]:
    """An even share from the start of each file, so that a huge corpus costs no more than a small one."""
    nouns: set[str] = set()
    made = 0
    for number, file in enumerate(files):
        target = made + (limit - made) // (len(files) - number)
        for passage in (found for text in _stretches(file, encoding) for found in make(Stretch(text, nouns))):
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


def hide_repeats(stretch: Stretch) -> Iterator[Passage]:
    """A repeated name or noun is hidden behind a pronoun."""
    recent: list[Mention] = []
    for mention in stretch.mentions:
        recent = [other for other in recent if other.span.start >= mention.span.start - _LOOK_BACK]
        earlier = [other for other in recent if other.head == mention.head]
        recent = [other for other in recent if other.head != mention.head]
        rivals = [other for other in recent if other.is_name == mention.is_name][-_MOST_RIVALS:]
        if earlier and rivals:
            yield _passage(stretch.words, mention, [*earlier, *reversed(rivals)])
        recent.append(mention)


def _passage(words: list[str], hidden: Mention, candidates: list[Mention]) -> Passage:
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
