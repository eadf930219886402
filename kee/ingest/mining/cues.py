"""The causal connectives: for each, a cheap pattern that finds its sentences and the rule that reads them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining import connectives, lexicon
from kee.ingest.mining.lexicon import words

if TYPE_CHECKING:
    from spacy.tokens import Token


class Connective(NamedTuple):
    triggers: Iterable[str]
    cues: tuple[str, ...]
    """Patterns in RE2 syntax, for lower-cased text. A sentence is parsed only if it holds one."""
    read: Callable[["Token"], Iterator[connectives.Link]]


def _any(choices: Iterable[str]) -> str:
    return rf"\b({'|'.join(sorted(choices))})\b"


def _any_form(lemmas: Iterable[str]) -> str:
    irregular = words("wept fled sank sunk withdrew hung shook shot woke awoke")
    stems = {re.sub(r"[ey]$", "", word) for word in lemmas} | irregular
    return rf"\b({'|'.join(sorted(stems))})(e|y|\w?ed|\w?ing|i?e?s|n|en)?\b"


_SUBJECT = r"(i|he|she|they|we|you|it|there|the|his|her|their|my|our|no|a)\b"
_REACTION = _any_form(lexicon.REACTIONS)

CONNECTIVES = (
    Connective(
        words("because since for as"),
        (
            "because",
            f"since {_SUBJECT}",
            rf"{_REACTION}.{{0,60}}[,;] for {_SUBJECT}",
            rf"[,;] for (\w+ ){{1,4}}{_any_form(lexicon.MOTIVES)}",
            r"(^|, |but |and )as (\w+ ){1,3}(could not|cannot|(is|was|are|were) (not|too|very|so|quite))\b",
        ),
        connectives.reason_clause,
    ),
    Connective(
        words("so therefore thus hence consequently thereby result consequence reason"),
        (
            r"([,;]|and) (so|thus)\b",
            r"\w so (i|he|she|we|they)\b",
            r"therefore|\bhence|consequently|thereby|as a (result|consequence)|for th(is|at) reason",
        ),
        connectives.result_clause,
    ),
    Connective(words("so too"), (r"\bso (\w+ ){1,5}that\b", r"\btoo \w+ to\b"), connectives.degree),
    Connective(lexicon.FEELINGS, (rf"{_any(lexicon.FEELINGS)} (to|that)\b",), connectives.feeling),
    Connective(
        ("by", *lexicon.BEFORE_GERUND),
        (
            r"\bby (not )?\w+ing\b",
            *(
                rf"{_any_form(governors)}.{{0,40}} {preposition} (not )?\w+ing\b"
                for preposition, governors in lexicon.BEFORE_GERUND.items()
            ),
        ),
        connectives.gerund,
    ),
    Connective(
        words("when after"),
        (rf"{_REACTION},? (\w+ ){{0,4}}(when|after)\b", rf"(^|but |and )when .{{5,70}}{_REACTION}"),
        connectives.reaction,
    ),
    Connective(
        words("until till"),
        (rf"\b(until|till) (\w+ ){{1,5}}{_any_form(lexicon.STRAINS)}",),
        connectives.excess,
    ),
    Connective(
        lexicon.PASSIONS,
        (rf"{_any_form(lexicon.SYMPTOMS)} (\w+ )?(with|for|from|of) {_any(lexicon.PASSIONS)}",),
        connectives.symptom,
    ),
    Connective(
        lexicon.MOODS, (rf"(^|, |and |but )(not )?{_any(lexicon.MOODS)}.*,",), connectives.circumstance
    ),
    Connective(
        lexicon.CAUSING | lexicon.CAUSED,
        (f", {_any(lexicon.CAUSING)}", rf"and {_any(lexicon.CAUSED)} (me|him|her|it|us|them|the)\b"),
        connectives.outcome,
    ),
)
