"""From parsed sentences to cause-effect pairs."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining.clauses import SUBJECTS, prevented, read_clauses, roles
from kee.ingest.mining.connectives import Link
from kee.ingest.mining.cues import CONNECTIVES
from kee.ingest.mining.english import lemma, load_parser
from kee.ingest.mining.lexicon import NO_EFFECTS

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_READERS = {
    trigger: [connective.read for connective in CONNECTIVES if trigger in connective.triggers]
    for trigger in chain.from_iterable(connective.triggers for connective in CONNECTIVES)
}
# The parser's links grow unreliable with length, and across the edge of a quotation.
_LONGEST_LINK = 18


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
    for token in doc:
        for read in _READERS.get(token.lower_, ()):
            for link in filter(_is_close, read(token)):
                yield from _pairs(link)


def _is_close(link: Link) -> bool:
    start, end = sorted((link.cause.i, link.effect.i))
    between = link.cause.doc[start:end]
    return (
        len(between) <= _LONGEST_LINK
        and sum(token.text == '"' for token in between) % 2 == 0
        and not any(_is_rival(token.head, link) for token in between if token.dep_ in SUBJECTS)
    )


def _is_rival(verb: "Token", link: Link) -> bool:
    """A third clause between the two may be the one that the connective speaks of."""
    return verb not in (link.cause, link.effect) and verb.dep_ != "relcl" and verb.head != link.cause


def _pairs(link: Link) -> Iterator[Extraction]:
    for cause in read_clauses(link.cause):
        for effect in read_clauses(link.effect):
            effect = prevented(effect) if link.prevents else effect
            if cause.word != effect.word and effect.word not in NO_EFFECTS:
                cause_role, effect_role = roles(cause, effect)
                yield Extraction(cause.word, cause_role, effect.word, effect_role, link.cause.doc.text)
