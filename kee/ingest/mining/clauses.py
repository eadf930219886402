"""What one clause says: its main verb or adjective, whether that is negated, and who takes part."""

from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining.english import lemma

if TYPE_CHECKING:
    from spacy.tokens import Token


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LINKING = words("be become feel get grow seem look appear remain turn prove go keep fall make render")
# These pass the meaning on to their infinitive: "began to cry" is about crying.
_PASSING = words(
    "begin start continue seem appear happen have go use keep chance proceed manage dare decide resolve "
    "determine choose oblige force compel able likely apt bound tend need ought get"
)
_DENYING = words("unable fail cease impossible")
_EMPTY = words(
    "be have do get make seem become appear let put say such other same many much more most own several few "
    "first last only certain likely possible due able sure next enough plenty ai suppose mean reply exclaim"
)
_REPORTING = words("think believe feel tell assure declare guess reckon answer cry add remark")
_NEGATORS = words("not n't never no nobody nothing none neither nor hardly scarcely barely seldom rarely")
_SUBJECTS = ("nsubj", "nsubjpass")
_PERSONS = {
    form: forms.split()[0]
    for forms in ("i me", "we us", "you thou thee ye", "he him", "she her", "it", "they them")
    for form in forms.split()
}


class Clause(NamedTuple):
    predicate: "Token"
    negated: bool
    passive: bool
    participants: tuple[tuple["Token", bool], ...]
    """Each with whether it undergoes the action; the subject first."""


def children(token: "Token", *dependencies: str) -> list["Token"]:
    return [child for child in token.children if child.dep_ in dependencies]


def read_clause(head: "Token") -> Clause | None:
    """None where the clause has no verb or adjective with a meaning of its own ("he was a king")."""
    subjects, negated, predicate = _subjects(head), _is_negated(head), head
    while (inner := _complement(predicate)) is not None:
        negated ^= _is_negated(inner) ^ (lemma(predicate) in _DENYING and inner.dep_ == "xcomp")
        subjects = children(inner, *_SUBJECTS) or subjects
        predicate = inner
    if predicate.tag_[:2] not in ("VB", "JJ") or not predicate.is_alpha or lemma(predicate) in _EMPTY:
        return None
    if lemma(predicate) in _REPORTING and children(predicate, "ccomp"):
        return None
    passive = predicate.tag_ == "VBN" and not any(lemma(aux) == "have" for aux in children(predicate, "aux"))
    passive = passive or bool(children(predicate, "auxpass"))
    objects = children(predicate, "dobj", "dative")
    agents = [agent for by in children(predicate, "agent") for agent in children(by, "pobj")]
    participants = [(subject, passive) for subject in subjects]
    participants += [(token, True) for token in objects] + [(token, False) for token in agents]
    return Clause(predicate, negated, passive, tuple(participants))


def read_clauses(head: "Token") -> list[Clause]:
    """The clause, and one for each predicate joined to it: "was tired and hungry", "slipped and fell"."""
    clause = read_clause(head)
    if clause is None:
        return []
    main = clause.predicate
    partners = [
        partner
        for conjunct in children(main, "conj")
        if conjunct.i - main.i <= 5
        and not children(conjunct, *_SUBJECTS)
        and [word.lower_ for word in children(main, "cc")] == ["and"]
        and not clause.negated
        and (partner := read_clause(conjunct))
    ]
    return [clause, *partners]


def roles(cause: Clause, effect: Clause) -> tuple[str, str]:
    """Passive where the shared participant undergoes the action; with none shared, each clause's voice."""
    matches = [
        (likeness, first_undergoes, second_undergoes)
        for first, first_undergoes in cause.participants
        for second, second_undergoes in effect.participants
        if (likeness := _likeness(first, second))
    ]
    _, *undergoes = max(matches, key=lambda match: match[0], default=(0, cause.passive, effect.passive))
    cause_role, effect_role = (
        f"{'passive' if passive else 'active'}-{'negative' if clause.negated else 'positive'}"
        for clause, passive in zip((cause, effect), undergoes, strict=True)
    )
    return cause_role, effect_role


def _complement(token: "Token") -> "Token | None":
    word = lemma(token)
    if word in _LINKING:
        for child in children(token, "acomp", "oprd", "ccomp", "attr"):
            if child.tag_[:2] == "JJ" or (child.dep_ == "acomp" and child.tag_ == "VBN"):
                return child
    if word in _PASSING or word in _DENYING:
        return next(iter(children(token, "xcomp")), None)
    return None


def _subjects(verb: "Token") -> list["Token"]:
    """A verb with no subject ("ran and fell", "fined for speeding") borrows that of the verb above it."""
    while not (subjects := children(verb, *_SUBJECTS)) and verb.head != verb:
        verb = verb.head
        if verb.dep_ == "prep" and (objects := children(verb.head, "dobj")) and verb.lower_ == "for":
            return objects
    return subjects


def _is_negated(token: "Token") -> bool:
    marks = []
    for child in children(token, "neg", "advmod", "preconj", "nsubj", "nsubjpass", "dobj"):
        marks += [child, *children(child, "det", "neg")]
    return any(
        mark.lower_ in _NEGATORS and token.doc[mark.i + 1 : mark.i + 2].text != "only" for mark in marks
    )


def _likeness(first: "Token", second: "Token") -> int:
    """2 for the same word or person, 1 for a pronoun that could stand for an earlier noun, else 0."""
    earlier, later = sorted((first, second), key=lambda token: token.i)
    person = _PERSONS.get(later.lower_)
    if _PERSONS.get(earlier.lower_, earlier.lower_) == (person or later.lower_):
        return 2
    if person == "they":
        return int(earlier.tag_ in ("NNS", "NNPS"))
    return int(person in ("he", "she", "it") and earlier.tag_ in ("NN", "NNP"))
