"""What one clause says: its main verb or adjective, whether that is negated, and who takes part."""

from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining.english import is_dictionary_word, lemma
from kee.ingest.mining.lexicon import PASSIONS, words

if TYPE_CHECKING:
    from spacy.tokens import Token

_LINKING = words("be become feel get grow seem look appear remain turn prove go keep fall make render")
# These pass the meaning on to their infinitive: "began to cry" is about crying.
_PASSING = words(
    "begin start continue seem appear happen have go use keep chance proceed manage dare decide resolve "
    "determine choose oblige force compel able likely apt bound tend need ought get"
)
_DENYING = words("unable fail cease impossible")
_EMPTY = words(
    "be have do get make seem become appear let put say such other same many much more most own several few "
    "first last only certain likely possible due able sure next enough plenty matter happen suppose mean "
    "reply exclaim set occur allow remain include involve refer exist consider deem regard tend little less "
    "least about well responsible constitute consist term feel try attempt prove mention contain intend"
)
# In "thought that it rained" the news is the inner clause. Only these verbs stand for theirs.
_WITNESSING = words("hear see learn find fear discover want wish hope")
_SPEAKING = words("add answer cry shout retort repeat suggest remark declare whisper observe continue")
# With a particle these mean something else: "gave up", "broke out".
_PHRASAL = words(
    "go come turn break carry look run call lay pass draw work cut leave throw point fall give take bring "
    "hold keep show"
)
_NEGATORS = words("not n't never no nobody nothing none neither nor hardly scarcely barely seldom rarely")
_PEOPLE = words(
    "man woman boy girl child person people father mother brother sister son daughter husband wife friend "
    "king queen lady gentleman doctor teacher captain officer soldier master servant uncle aunt"
)
SUBJECTS = ("nsubj", "nsubjpass")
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

    @property
    def word(self) -> str:
        return PASSIONS[self.predicate.lower_] if _is_passion(self.predicate) else lemma(self.predicate)


def children(token: "Token", *dependencies: str) -> list["Token"]:
    return [child for child in token.children if child.dep_ in dependencies]


def before(token: "Token") -> str:
    return token.doc[token.i - 1].lower_ if token.i else "^"


def after(token: "Token") -> str:
    return token.doc[token.i + 1].lower_ if token.i + 1 < len(token.doc) else "$"


def read_clause(head: "Token") -> Clause | None:
    """None where the clause has no verb or adjective with a meaning of its own ("he was a king")."""
    if _is_passion(head):
        return Clause(head, negated=False, passive=False, participants=())
    subjects, negated, predicate = _subjects(head), _is_negated(head), head
    while (inner := _complement(predicate)) is not None:
        negated ^= _is_negated(inner) ^ (lemma(predicate) in _DENYING and inner.dep_ == "xcomp")
        subjects = children(inner, *SUBJECTS) or subjects
        predicate = inner
    if (
        predicate.tag_[:2] not in ("VB", "JJ")
        or not is_dictionary_word(predicate)
        or lemma(predicate) in _EMPTY
    ):
        return None
    if "-" in (before(predicate), after(predicate)) or _reports(predicate):
        return None
    if lemma(predicate) in _PHRASAL and children(predicate, "prt"):
        return None
    passive = _is_passive(predicate)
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
        and not children(conjunct, *SUBJECTS)
        and [word.lower_ for word in children(main, "cc")] == ["and"]
        and not clause.negated
        and (partner := read_clause(conjunct))
    ]
    return [clause, *partners]


def prevented(clause: Clause) -> Clause:
    """The verb after "too ... to": negated, and undergone by a thing ("the box is too heavy to lift")."""
    participants = clause.participants
    if clause.predicate.tag_ == "VB" and len(participants) == 1 and _is_thing(participants[0][0]):
        participants = ((participants[0][0], True),)
    return clause._replace(negated=not clause.negated, participants=participants)


def roles(cause: Clause, effect: Clause) -> tuple[str, str]:
    """Passive where the shared participant undergoes the action; with none shared, each clause's voice."""
    matches = [
        ((likeness, -abs(first.i - second.i)), first_undergoes, second_undergoes)
        for first, first_undergoes in cause.participants
        for second, second_undergoes in effect.participants
        if (likeness := _likeness(first, second))
    ]
    _, *undergoes = max(matches, key=lambda match: match[0], default=((0, 0), cause.passive, effect.passive))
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


def _is_passion(token: "Token") -> bool:
    return token.dep_ == "pobj" and token.lower_ in PASSIONS


def _reports(verb: "Token") -> bool:
    if lemma(verb) in _SPEAKING:
        return bool(children(verb, "ccomp"))
    inner = [clause for clause in children(verb, "ccomp") if 0 < clause.left_edge.i - verb.i <= 2]
    return bool(inner) and verb.tag_[:2] == "VB" and lemma(verb) not in _WITNESSING


def _subjects(verb: "Token") -> list["Token"]:
    """A verb with no subject ("ran and fell", "fined for speeding") borrows that of the verb above it."""
    while not (subjects := children(verb, *SUBJECTS)) and verb.head != verb:
        verb = verb.head
        if verb.dep_ == "prep" and (objects := children(verb.head, "dobj")) and verb.lower_ == "for":
            return objects
    return subjects


def _is_negated(token: "Token") -> bool:
    marks = []
    for child in children(token, "neg", "advmod", "preconj", "nsubj", "nsubjpass", "dobj"):
        marks += [child, *children(child, "det", "neg")]
    return any(mark.lower_ in _NEGATORS and after(mark) != "only" for mark in marks)


def _is_passive(verb: "Token") -> bool:
    if children(verb, "auxpass"):
        return True
    if verb.tag_ != "VBN" or children(verb, "aux", "nsubj"):
        return False
    return _is_passive(verb.head) or verb.head.tag_ == "JJ" if verb.dep_ == "conj" else True


def _is_thing(token: "Token") -> bool:
    return token.lower_ == "it" or (token.tag_ in ("NN", "NNS") and lemma(token) not in _PEOPLE)


def _likeness(first: "Token", second: "Token") -> int:
    """3 for the same word or person; 2 or 1 for a pronoun that suits, or might suit, an earlier noun."""
    earlier, later = sorted((first, second), key=lambda token: token.i)
    person = _PERSONS.get(later.lower_)
    if _PERSONS.get(earlier.lower_, earlier.lower_) == (person or later.lower_):
        return 3
    if person == "they":
        return 2 * (earlier.tag_ in ("NNS", "NNPS"))
    if person in ("he", "she", "it") and earlier.tag_ in ("NN", "NNP"):
        return 2 if (person == "it") == _is_thing(earlier) else int(earlier.dep_ in SUBJECTS)
    return 0
