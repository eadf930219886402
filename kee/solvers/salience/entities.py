"""Grouping the phrases that name one thing, such as "Mr. Tom Sawyer" and "Tom", or "a dog" and "the dog"."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from kee.solvers.salience.phrases import Kind, Phrase, Role
from kee.solvers.salience.tokens import Token
from kee.solvers.salience.traits import Traits, combined, count_titles

_NAMESAKES = 8
"""How many entities that share a word are remembered, which keeps grouping linear."""
_NOUN_REACH = 20
"""In sentences."""
_MARRIED, _UNMARRIED = "mrs", "miss"


@dataclass(slots=True)
class Entity:
    traits: Traits
    words: frozenset[str]
    title: str = ""
    phrases: list[Phrase] = field(default_factory=list)


class Entities:
    def __init__(self) -> None:
        self.all: list[Entity] = []
        self._by_word: dict[tuple[Kind, str], deque[int]] = defaultdict(lambda: deque(maxlen=_NAMESAKES))

    def add(self, sentence: list[Token], phrases: list[Phrase]) -> list[Phrase]:
        """Give each noun phrase its entity. Returns the phrases, less those that only describe another."""
        described = _appositions(sentence, phrases)
        left_out = {*described, *_predicates(sentence, phrases)}
        kept = [phrase for phrase in phrases if phrase not in left_out]
        for phrase in kept:
            if phrase.kind != Kind.PRONOUN:
                self._place(phrase)
        for description, name in described.items():
            entity = self.all[name.entity]
            entity.traits = combined(entity.traits, description.traits)
            if description.role != Role.OTHER and description.first < name.first:
                name.role = description.role
        return kept

    def _place(self, phrase: Phrase) -> None:
        new = _entity_of(phrase)
        keys = [
            (phrase.kind, word)
            for word in (sorted(new.words) if phrase.kind == Kind.NAME else [phrase.head.word])
        ]
        known = {number for key in keys for number in self._by_word[key]}
        same = [number for number in known if _is_same(self.all[number], new, phrase)]
        if same:
            phrase.entity = max(same, key=lambda number: self.all[number].phrases[-1].start)
            old = self.all[phrase.entity]
            old.traits, old.words = combined(old.traits, new.traits), old.words | new.words
            old.title = old.title or new.title
        else:
            phrase.entity = len(self.all)
            self.all.append(new)
        self.all[phrase.entity].phrases.append(phrase)
        for key in keys:
            if phrase.entity not in self._by_word[key]:
                self._by_word[key].append(phrase.entity)


def _entity_of(phrase: Phrase) -> Entity:
    if phrase.kind != Kind.NAME:
        return Entity(phrase.traits, frozenset(token.word for token in phrase.tokens if token.tag != "D"))
    name = [token for token in phrase.tokens if token.tag == "M"]
    titles = count_titles(name)
    title = name[0].word.rstrip(".") if titles else ""
    return Entity(phrase.traits, frozenset(token.word for token in name[titles:]), title)


def _is_same(old: Entity, new: Entity, phrase: Phrase) -> bool:
    if phrase.kind != Kind.NAME:
        is_near = phrase.head.sentence - old.phrases[-1].head.sentence <= _NOUN_REACH
        opener = phrase.tokens[0]
        if opener.tag == "O" or phrase.kind == Kind.COORDINATION:
            return is_near and new.words == old.words
        return is_near and opener.word in ("the", "this", "that", "these", "those") and new.words <= old.words
    genders = [one.traits.gender or one.traits.name_gender for one in (old, new)]
    if genders[0] * genders[1] < -0.3 or old.traits.plural != new.traits.plural:
        return False
    if {old.title, new.title} == {_MARRIED, _UNMARRIED}:
        return False
    # "Mrs. Bennet" is not "Jane Bennet", and a bare "Bennet" is seldom she.
    if _MARRIED in (old.title, new.title) and old.title != new.title:
        return len(old.words if old.title == _MARRIED else new.words) > 1 and _overlaps(old, new)
    if min(old.traits.person, new.traits.person) < 0.4:
        return old.words == new.words or (new.words < old.words and old.traits.group > 0.5)
    return _overlaps(old, new)


def _overlaps(old: Entity, new: Entity) -> bool:
    return new.words <= old.words or old.words <= new.words


def _predicates(sentence: list[Token], phrases: list[Phrase]) -> Iterator[Phrase]:
    """In "Tom is a baker" and "she was a child" there is one person."""
    for subject, phrase in pairwise(phrase for phrase in phrases if not phrase.within):
        is_person = subject.kind == Kind.NAME or subject.head.word in ("he", "she", "i", "you")
        is_linked = all(token.tag in "XR" for token in sentence[subject.stop : phrase.first])
        if is_person and is_linked and phrase.role == Role.PREDICATE and phrase.tokens[0].word in ("a", "an"):
            yield phrase


def _appositions(sentence: list[Token], phrases: list[Phrase]) -> dict[Phrase, Phrase]:
    """Each description with its name, as in "Tom, the baker," and "her sister, Ann,"."""
    outer = {phrase.first: phrase for phrase in phrases if not phrase.within and phrase.kind <= Kind.NAME}
    found = {}
    for left in outer.values():
        right = outer.get(left.stop + 1)
        if not right or sentence[left.stop].word != "," or left.kind == right.kind:
            continue
        name, description = (left, right) if left.kind == Kind.NAME else (right, left)
        after = sentence[right.stop] if right.stop < len(sentence) else sentence[left.stop]
        is_set_off = after.tag in ",." or (after.tag == "P" and name is left)
        is_person = description.traits.person > 0.5 and not description.traits.plural
        if is_set_off and is_person and name.traits.person > 0.4 and description.tokens[0].tag in "DOM":
            found[description] = name
    return found
