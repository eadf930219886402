"""Finding, among a document's phrases, the candidates that a caller gave as strings."""

from typing import NamedTuple

from kee.problems import PronounProblem
from kee.solvers.mentions import find_mentions
from kee.solvers.salience.document import Document
from kee.solvers.salience.phrases import Kind, Phrase
from kee.solvers.salience.traits import Traits, combined
from kee.text import find_tokens


class Located(NamedTuple):
    span: tuple[int, int] | None
    """In characters. None for a candidate that is not in the text."""
    phrase: Phrase | None
    traits: Traits


def candidate_spans(problem: PronounProblem) -> list[tuple[int, int] | None]:
    if problem.spans:
        return list(problem.spans)
    tokens = find_tokens(problem.text)
    spans: list[tuple[int, int] | None] = []
    for candidate, words in zip(problem.candidates, find_mentions(problem).candidates, strict=True):
        if words is None:
            spans.append(None)
            continue
        last = tokens[words.end - 1]
        clitic = 2 if last.word.endswith("'s") and not candidate.endswith(("'s", "’s")) else 0
        spans.append((tokens[words.start].start, last.end - clitic))
    return spans


def locate_candidates(document: Document, problem: PronounProblem) -> list[Located]:
    located = []
    for candidate, span in zip(problem.candidates, candidate_spans(problem), strict=True):
        phrase = document.phrase_at(*span) if span else None
        traits = _own_traits(candidate)
        # The text may say more than the string does, as "Mrs. Smith" does of "Smith".
        if phrase and phrase.head.word in candidate.lower():
            in_text = document.entities[phrase.entity].traits
            traits = in_text if phrase.kind == Kind.NAME and not traits.plural else combined(traits, in_text)
        located.append(Located(span, phrase, traits))
    return located


def _own_traits(candidate: str) -> Traits:
    # After a preposition, the words read as a noun phrase and a capital as a name.
    frame = Document(f"With {candidate}")
    phrase = frame.phrase_at(len("With "), len(frame.text))
    while phrase and phrase.within:
        phrase = phrase.within
    return phrase.traits if phrase else Traits(plural=0.5, person=0.5)
