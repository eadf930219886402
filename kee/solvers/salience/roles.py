"""Which phrases are subjects and objects, judged from the words on each side."""

from kee.solvers.mentions import word_set
from kee.solvers.salience.phrases import Kind, Phrase, Role
from kee.solvers.salience.tagging import BE, SAYING
from kee.solvers.salience.tokens import Token

_NOMINATIVE = word_set("i we he she they thou")
_ACCUSATIVE = word_set("me us him her them thee")
_EDGE = Token("", "", 0, 0, tag=".")


def assign_roles(sentence: list[Token], phrases: list[Phrase]) -> None:
    outer = [phrase for phrase in phrases if phrase.role == Role.OTHER and not phrase.within]
    lacks_subject, previous, read = True, Role.OTHER, 0
    for phrase in sorted(outer, key=lambda phrase: phrase.first):
        for token in sentence[read : phrase.first]:
            if token.tag in 'WH"' or token.word in (";", ":", "--", "—"):
                lacks_subject = True
        phrase.role = _role(sentence, phrase, lacks_subject, previous)
        lacks_subject &= phrase.role != Role.SUBJECT
        previous, read = phrase.role, phrase.stop
    for phrase in phrases:
        if phrase.role == Role.OTHER and phrase.within and phrase.within.kind == Kind.COORDINATION:
            phrase.role = phrase.within.role


def neighbour(sentence: list[Token], index: int, step: int) -> Token:
    """The token at `index`, or the next that way which is not an adverb."""
    while 0 <= index < len(sentence) and sentence[index].tag == "R":
        index += step
    return sentence[index] if 0 <= index < len(sentence) else _EDGE


def _role(sentence: list[Token], phrase: Phrase, lacks_subject: bool, previous: Role) -> Role:
    before, after = neighbour(sentence, phrase.first - 1, -1), neighbour(sentence, phrase.stop, 1)
    word = phrase.head.word if phrase.kind == Kind.PRONOUN else ""
    acts = after.tag in "XVEB" and word not in _ACCUSATIVE
    if word in _NOMINATIVE:
        return Role.SUBJECT
    if before.tag in "PT" or (before.tag == "A" and not (acts and before.word != "for")):
        return Role.OBLIQUE
    if before.tag in "XVEBG":
        is_speaker = before.tag in "EV" and neighbour(sentence, phrase.first - 2, -1).tag == '"'
        if is_speaker or (acts and (after.tag == "X" or before.word in SAYING)):
            return Role.SUBJECT
        return Role.PREDICATE if before.word in BE else Role.OBJECT
    if acts or (lacks_subject and word not in _ACCUSATIVE and phrase.traits.time < 0.5 and after.tag != "."):
        return Role.SUBJECT
    if before.tag == "K" and previous != Role.SUBJECT:
        return previous
    return Role.OBJECT if before.tag in "NSMU" else Role.OTHER
