"""What a reader remembers on coming to a pronoun: who was spoken of, how lately, and as what."""

import math
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from kee.solvers.agreement import could_agree
from kee.solvers.salience.document import Document
from kee.solvers.salience.phrases import Kind, Phrase, Role
from kee.solvers.salience.pronouns import FAMILIES, FAMILY, IT

_NEAREST = 8
"""Entities that are candidates whatever their form, since a ship may be "she" and a stranger "they"."""
_AGREEING = 16
_NAMES = 6
_AHEAD = 4
_REFERENCES = 40
_SURE = 0.3
_HALF_LIVES = (150, 1500)
"""In characters."""


class Reference(NamedTuple):
    phrase: Phrase
    shares: dict[int, float]
    """The chance of each entity. A noun phrase has one, and a resolved pronoun several."""
    family: int | None
    """Of a third-person pronoun."""
    agrees: tuple[bool, ...]
    """With each family."""


@dataclass(slots=True)
class Memory:
    """Of one entity."""

    phrase: Phrase | None = None
    """The latest that is not a pronoun."""
    latest: Phrase | None = None
    first_link: float = 0.0
    """The chance of the first pronoun that was taken for it since that phrase. Later ones rest on this."""
    mentions: float = 0.0
    as_subject: float = 0.0
    by_family: list[float] = field(default_factory=lambda: [0.0] * len(FAMILIES))
    heat: tuple[float, ...] = (0.0,) * len(_HALF_LIVES)
    heated_at: int = 0

    def heat_at(self, offset: int) -> list[float]:
        """Mentions, each fading with its distance."""
        gone = max(offset - self.heated_at, 0)
        return [heat * math.exp2(-gone / life) for heat, life in zip(self.heat, _HALF_LIVES, strict=True)]


class Discourse:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.memories: dict[int, Memory] = defaultdict(Memory)
        self.references: deque[Reference] = deque(maxlen=_REFERENCES)
        """The latest first."""
        self._recent: OrderedDict[int, None] = OrderedDict()
        self._agreeing: list[OrderedDict[int, None]] = [OrderedDict() for _ in FAMILIES]
        self._names: list[OrderedDict[int, None]] = [OrderedDict() for _ in FAMILIES]

    def read_noun(self, phrase: Phrase) -> None:
        memory = self.memories[phrase.entity]
        memory.phrase, memory.first_link = phrase, 0.0
        traits = self.document.entities[phrase.entity].traits
        agrees = tuple(could_agree(family, traits) for family in FAMILIES)
        self._remember(Reference(phrase, {phrase.entity: 1.0}, None, agrees))

    def read_pronoun(self, phrase: Phrase, shares: dict[int, float]) -> None:
        family = FAMILY.get(phrase.head.word)
        self._remember(Reference(phrase, shares, family, tuple(other == family for other in FAMILIES)))

    def candidates(self, pronoun: Phrase) -> list[Phrase]:
        """One phrase for each entity: its latest, or else its next in the pronoun's sentence."""
        family = FAMILY[pronoun.head.word]
        numbers = (
            *islice(reversed(self._recent), _NEAREST),
            *islice(reversed(self._agreeing[family]), _AGREEING // 2 if family == IT else _AGREEING),
            *islice(reversed(self._names[family]), _NAMES),
        )
        found = {number: phrase for number in numbers if (phrase := self.memories[number].phrase)}
        for phrase in islice(self._ahead(pronoun, family), _AHEAD):
            found.setdefault(phrase.entity, phrase)
        return list(found.values())

    def _ahead(self, pronoun: Phrase, family: int) -> Iterator[Phrase]:
        for phrase in self.document.phrases[pronoun.head.sentence]:
            # In "her friend Ann", the name is not the owner's.
            is_owned = pronoun.role == Role.POSSESSOR and phrase.first <= pronoun.first + 2
            if phrase.kind != Kind.PRONOUN and phrase.first > pronoun.first and not is_owned:
                traits = self.document.entities[phrase.entity].traits
                if could_agree(family, traits) and (traits.person > 0.3 or phrase.role == Role.SUBJECT):
                    yield phrase

    def _remember(self, reference: Reference) -> None:
        phrase = reference.phrase
        self.references.appendleft(reference)
        for number, share in reference.shares.items():
            memory = self.memories[number]
            memory.mentions += share
            memory.as_subject += share * (phrase.role == Role.SUBJECT)
            memory.heat = tuple(heat + share for heat in memory.heat_at(phrase.end))
            memory.heated_at = phrase.end
            if reference.family is not None:
                memory.by_family[reference.family] += share
                memory.first_link = memory.first_link or share * (share >= _SURE)
            if share >= _SURE:
                memory.latest = phrase
                self._bring_forward(number, reference)

    def _bring_forward(self, number: int, reference: Reference) -> None:
        queues = [self._recent]
        for family in FAMILIES:
            if reference.agrees[family]:
                queues.append(self._agreeing[family])
                if self.document.entities[number].phrases[0].kind == Kind.NAME:
                    queues.append(self._names[family])
        for queue in queues:
            queue[number] = None
            queue.move_to_end(number)
