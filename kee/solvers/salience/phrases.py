"""The noun phrases and pronouns of a tagged sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from kee.solvers.mentions import word_set
from kee.solvers.salience.lexicon import entry, singular
from kee.solvers.salience.tokens import Token
from kee.solvers.salience.traits import CLASSES, Traits, combined, name_traits, noun_traits

_MODIFIERS = r"(?:R?[JC](?:[,K](?=R?J))?){0,6}"
_PHRASE = re.compile(
    rf"(?P<lead>D{{0,2}}O?(?:{_MODIFIERS}|(?<=[DO])[NM]J))(?P<nouns>[NSM]{{1,8}})|I|[DO]{_MODIFIERS}|[JC]"
)
_JOINS_NAMES = word_set("de van von der da di du la le bin al &")
_QUANTITIES = word_set(
    "one two three four five six both many few several some most all each none those these"
)
_HEADLESS = (
    _QUANTITIES | CLASSES | word_set("other another latter former first second third last eldest youngest")
)
_NO_REFERENT = word_set("course fact instance example front spite order behalf sake while least")
_NOT_THIRD_PERSON = word_set("i me myself we us you")
_BEFORE_NAMES = word_set("both either neither")
_LONGEST_CHAIN = 4


class Kind(IntEnum):
    NOUN = 0
    NAME = 1
    QUANTITY = 2
    COORDINATION = 3
    PRONOUN = 4


class Role(IntEnum):
    SUBJECT = 0
    OBJECT = 1
    OBLIQUE = 2
    POSSESSOR = 3
    PREDICATE = 4
    OTHER = 5


@dataclass(slots=True, eq=False)
class Phrase:
    tokens: list[Token]
    head: Token
    kind: Kind
    traits: Traits
    first: int
    """Its first token's place in the sentence."""
    role: Role = Role.OTHER
    within: "Phrase | None" = None
    """The phrase that it is a part of, as Tom is of "Tom and Ann" and of "Tom's dog"."""
    entity: int = -1

    @property
    def stop(self) -> int:
        return self.first + len(self.tokens)

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


def find_phrases(sentence: list[Token]) -> list[Phrase]:
    """In the order in which they end, so a part comes before its whole."""
    phrases = [
        Phrase([token], token, Kind.PRONOUN, Traits(), index)
        for index, token in enumerate(sentence)
        if token.tag in "UO"
    ]
    for phrase in phrases:
        if phrase.head.tag == "O":
            phrase.role = Role.POSSESSOR
    nouns = list(_noun_phrases(sentence))
    _join_parts(sentence, nouns)
    phrases += nouns
    outer = [phrase for phrase in phrases if phrase.role != Role.POSSESSOR and not phrase.within]
    phrases += _coordinations(sentence, sorted(outer, key=lambda phrase: phrase.first))
    return sorted(phrases, key=lambda phrase: (phrase.stop, -phrase.first))


def _noun_phrases(sentence: list[Token]) -> Iterator[Phrase]:
    tags = "".join(token.tag for token in sentence)
    for index in range(1, len(tags) - 1):
        if tags[index - 1] == tags[index + 1] == "M" and _joins_names(sentence[index - 1], sentence[index]):
            tags = f"{tags[:index]}M{tags[index + 1 :]}"
    for match in _PHRASE.finditer(tags):
        first, stop = match.span()
        head = sentence[stop - 1]
        if match["nouns"]:
            yield from _part_nouns(sentence, tags, first, match.start("nouns"), stop)
        elif head.tag == "I" or head.word in (_HEADLESS if stop - first > 1 else _QUANTITIES):
            yield Phrase(sentence[first:stop], head, Kind.QUANTITY, noun_traits(head), first)


def _joins_names(name: Token, link: Token) -> bool:
    """One name is "Bank of Japan", while "Ann Lee of Boston" is two."""
    if link.word != "of":
        return link.word in _JOINS_NAMES
    known = entry(singular(name.word))
    return known.person + known.group + known.place > 2 and not entry(name.text).is_given_name


def _part_nouns(sentence: list[Token], tags: str, first: int, nouns: int, stop: int) -> Iterator[Phrase]:
    """A run of nouns may be two phrases, as in "gave Tom money" and "the day Ann left"."""
    for index in range(nouns + 1, stop):
        pair, left = tags[index - 1 : index + 1], sentence[index - 1]
        is_name_then_noun = (
            pair in ("MN", "MS") and first == nouns and tags[first - 1 : first] in ("E", "V", "B")
        )
        if (
            (pair in ("NM", "SM") and noun_traits(left).person + noun_traits(left).animal < 0.5)
            or (pair in ("SN", "SS") and noun_traits(left).person > 0.5)
            or (is_name_then_noun and name_traits(sentence[nouns:index], False).person > 0.7)
        ):
            yield from _part_nouns(sentence, tags, first, nouns, index)
            yield from _part_nouns(sentence, tags, index, index, stop)
            return
    head = sentence[stop - 1]
    if tags[stop - 1] != "M":
        if first < stop - 1 or head.word not in _NO_REFERENT:
            yield Phrase(sentence[first:stop], head, Kind.NOUN, noun_traits(head), first)
        return
    name = nouns + len(tags[nouns:stop].rstrip("M"))
    first += sentence[first].word in _BEFORE_NAMES or (tags[first] == "C" and not head.word.endswith("s"))
    traits = name_traits(sentence[name:stop], has_article=name == nouns and tags[first] in "DC")
    if name > nouns:  # "her friend Ann" is named by the name alone
        first, traits = name, combined(traits, noun_traits(sentence[name - 1])._replace(plural=0.0))
    yield Phrase(sentence[first:stop], head, Kind.NAME, traits, first)


def _join_parts(sentence: list[Token], phrases: list[Phrase]) -> None:
    """Lengthen "dog" to "Tom's dog", and "a cup" to "a cup of tea"."""
    pairs = [(a, b) for a, b in pairwise(phrases) if a.stop + 1 == b.first]
    for owner in phrases:
        if owner.stop < len(sentence) and sentence[owner.stop].tag == "Z":
            owner.role = Role.POSSESSOR
    for left, right in pairs:
        if left.role == Role.POSSESSOR and len(left.tokens) < 3 * _LONGEST_CHAIN:
            right.tokens, right.first, left.within = sentence[left.first : right.stop], left.first, right
    for left, right in pairs:
        is_loose = left.kind == Kind.NAME or (right.tokens[0].tag in "DO" and left.kind == Kind.NOUN)
        if sentence[left.stop].word == "of" and right.role != Role.POSSESSOR and not is_loose:
            left.tokens, right.within, right.role = sentence[left.first : right.stop], left, Role.OBLIQUE
            if left.kind == Kind.QUANTITY:
                left.traits = right.traits._replace(plural=left.traits.plural)


def _coordinations(sentence: list[Token], phrases: list[Phrase]) -> Iterator[Phrase]:
    listed: list[Phrase] = []
    for phrase in phrases:
        link = [token.word for token in sentence[listed[-1].stop : phrase.first]] if listed else []
        if link == ["and"] or (link == [",", "and"] and len(listed) > 1):
            # In "When Tom met Ann, Bo and Cy left", a list must not reach back over the comma.
            alike = all(member.kind == phrase.kind for member in listed)
            members = [*(listed if alike else listed[-1:]), phrase]
            opens_clause = phrase.head.word in ("he", "she", "they", "it") and members[0].first > 0
            if not opens_clause and not any(member.head.word in _NOT_THIRD_PERSON for member in members):
                yield _coordination(sentence, members)
        listed = [*listed[-_LONGEST_CHAIN:], phrase] if link == [","] else [phrase]


def _coordination(sentence: list[Token], members: list[Phrase]) -> Phrase:
    person = sum(1.0 if one.kind == Kind.PRONOUN else one.traits.person for one in members) / len(members)
    first, last = members[0].first, members[-1]
    whole = Phrase(sentence[first : last.stop], last.head, Kind.COORDINATION, Traits(1.0, person), first)
    for member in members:
        member.within = whole
    return whole
