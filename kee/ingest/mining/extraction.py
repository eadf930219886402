"""From parsed sentences to cause-effect pairs."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining.clauses import read_clauses, roles, words
from kee.ingest.mining.connectives import CONNECTIVES, Link
from kee.ingest.mining.english import lemma, load_parser

if TYPE_CHECKING:
    from spacy.tokens import Doc

_READERS = {
    trigger: [connective.read for connective in CONNECTIVES if trigger in connective.triggers]
    for trigger in frozenset().union(*(connective.triggers for connective in CONNECTIVES))
}
# The parser's links grow unreliable with length, and across the edge of a quotation.
_LONGEST_LINK = 20
_QUOTES = words('" “ ”')


class Extraction(NamedTuple):
    cause: str
    cause_role: str
    effect: str
    effect_role: str
    example: str


def mine_sentences(sentences: list[str]) -> tuple[list[Extraction], Counter[str]]:
    """The pairs, and how often each verb and adjective occurs."""
    parser = load_parser()
    found: list[Extraction] = []
    seen: Counter[str] = Counter()
    with parser.memory_zone():  # or spaCy keeps every word that it has met
        for doc in parser.pipe(sentences, batch_size=64):
            found += dict.fromkeys(extract(doc))
            seen.update(lemma(token) for token in doc if token.tag_[:2] in ("VB", "JJ") and token.is_alpha)
    return found, seen


def extract(doc: "Doc") -> Iterator[Extraction]:
    if doc.text.rstrip("\"'”’)").endswith("?"):
        return
    for token in doc:
        for read in _READERS.get(token.lower_, ()):
            for link in filter(_is_close, read(token)):
                yield from _pairs(link)


def _is_close(link: Link) -> bool:
    start, end = sorted((link.cause.i, link.effect.i))
    return (
        end - start <= _LONGEST_LINK
        and sum(token.text in _QUOTES for token in link.cause.doc[start:end]) % 2 == 0
    )


def _pairs(link: Link) -> Iterator[Extraction]:
    for cause in read_clauses(link.cause):
        for effect in read_clauses(link.effect):
            effect = effect._replace(negated=effect.negated ^ link.prevents)
            cause_word, effect_word = lemma(cause.predicate), lemma(effect.predicate)
            if cause_word != effect_word:
                cause_role, effect_role = roles(cause, effect)
                yield Extraction(cause_word, cause_role, effect_word, effect_role, link.cause.doc.text)
