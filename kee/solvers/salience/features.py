"""The numbers that describe a candidate for a pronoun. None names a word, so no stereotype can be learnt."""

import re
from collections.abc import Iterable
from math import log1p

import numpy as np

from kee.solvers.agreement import AGREEMENT_FEATURES, agreement_features, could_agree
from kee.solvers.mentions import word_set
from kee.solvers.salience.discourse import Discourse, Reference
from kee.solvers.salience.document import Document
from kee.solvers.salience.phrases import Kind, Phrase, Role
from kee.solvers.salience.pronouns import FAMILY, IT, THEY, is_reflexive
from kee.solvers.salience.roles import neighbour
from kee.solvers.salience.tagging import BE, SAYING
from kee.solvers.salience.tokens import Token
from kee.vectors import Floats

WIDTHS = {
    "form": 19,
    "role": 14,
    "agreement": len(AGREEMENT_FEATURES) + 1,
    "recency": 15,
    "binding": 12,
    "pronouns": 10,
    "topic": 4,
    "pronoun": 37,
}
"""The groups of columns, in order. The last is the same for all of a pronoun's candidates."""
_ENDS = np.cumsum(list(WIDTHS.values())).tolist()
COLUMNS = {group: slice(end - WIDTHS[group], end) for group, end in zip(WIDTHS, _ENDS, strict=True)}
WIDTH = _ENDS[-1]

# Rules of grammar are broken too seldom in the data for their cost, in logits, to be learnt.
RULES = np.zeros(WIDTH, np.float32)
RULES[COLUMNS["binding"]][:3] = -6, -2.5, -4
for _rule, _cost in {"number": 2, "gender": 8, "given name": 5, "kind": 2}.items():
    RULES[COLUMNS["agreement"]][AGREEMENT_FEATURES.index(f"{_rule} clashes")] = -_cost
RULES[COLUMNS["agreement"]][AGREEMENT_FEATURES.index("they for one man or woman")] = -2

_CAUSAL = word_set("because since as for")
_CONTRAST = word_set("but although though so yet")
_TEMPORAL = word_set("when while after before until if once")
_CONTROLLED = re.compile("R?TR?B[PRT]?")
_ONE_CLAUSE = re.compile("(?:[XR]*[VEBG][^WHAVEBGX]*K)?[XR]*[VEBG](?:TB)?R?(?:[DOJNSM]*[PTA])?")
_QUANTIFIERS = word_set("each every any no")
_LOCATIVE = word_set("in near")


class Features:
    def __init__(self, document: Document, discourse: Discourse) -> None:
        self._document, self._discourse = document, discourse
        self._habits = [_habits(document, entity.phrases) for entity in document.entities]
        self._fixed: dict[Phrase, list[float]] = {}

    def rows(self, pronoun: Phrase, candidates: list[Phrase]) -> Floats:
        """(1 + candidates, WIDTH). The first row stands for "none of these"."""
        family, entities = FAMILY[pronoun.head.word], self._document.entities
        anchors = _Anchors(self._discourse.references, pronoun)
        agreeing = [one for one in candidates if could_agree(family, entities[one.entity].traits)]
        by_noun = _ranks(agreeing, (one.end for one in agreeing), pronoun)
        by_mention = _ranks(agreeing, (self._latest(one).end for one in agreeing), pronoun)
        bound = anchors.doer(self._document.sentences[pronoun.head.sentence], pronoun)
        rows = [
            [
                *self._form_and_role(one),
                *agreement_features(family, entities[one.entity].traits),
                one in by_noun,
                *self._recency(one, pronoun, by_noun.get(one), by_mention.get(one)),
                *_binding(pronoun, bound, one.entity),
                *[shares.get(one.entity, 0.0) for shares in anchors.shares],
                *self._history(one, pronoun, family),
            ]
            for one in candidates
        ]
        matrix = np.zeros((1 + len(rows), WIDTH), np.float32)
        if rows:
            matrix[1:, : COLUMNS["pronoun"].start] = rows
        matrix[:, COLUMNS["pronoun"]] = [*self._of_pronoun(pronoun, anchors), *_crowd(agreeing, pronoun), 0]
        matrix[0, -1] = 1
        return matrix

    def _latest(self, phrase: Phrase) -> Phrase:
        return self._discourse.memories[phrase.entity].latest or phrase

    def _form_and_role(self, phrase: Phrase) -> list[float]:
        if phrase not in self._fixed:
            sentence, opener = self._document.sentences[phrase.head.sentence], phrase.tokens[0]
            traits = self._document.entities[phrase.entity].traits
            before, after = neighbour(sentence, phrase.first - 1, -1), neighbour(sentence, phrase.stop, 1)
            self._fixed[phrase] = [
                *_one_hot(phrase.kind, Kind.PRONOUN),
                opener.word == "the",
                opener.word in ("a", "an", "another"),
                opener.tag == "O",
                opener.word in _QUANTIFIERS or opener.tag == "I",
                opener.tag in "NSJ",
                traits.person,
                traits.animal,
                traits.group,
                traits.place,
                traits.time,
                bool(phrase.within and phrase.within.kind == Kind.COORDINATION),
                *self._habits[phrase.entity],
                *_one_hot(phrase.role, len(Role)),
                phrase.first < 2,
                before.word == "of",
                before.word in _LOCATIVE,
                before.word == "as" or _last_verb(sentence, phrase.first) in BE,
                before.tag in "WHA",
                before.tag in ',"' and after.tag in ',."',
                after.tag in "XVEB",
                after.tag == "H",
            ]
        return self._fixed[phrase]

    def _recency(
        self, phrase: Phrase, pronoun: Phrase, by_noun: int | None, by_mention: int | None
    ) -> list[float]:
        latest, sentence = self._latest(phrase), pronoun.head.sentence
        apart, ahead = sentence - phrase.head.sentence, phrase.start > pronoun.start
        return [
            ahead,
            ahead and phrase.role == Role.SUBJECT,
            log1p(abs(pronoun.start - phrase.end) / 10) / 3,
            log1p(abs(pronoun.start - latest.end) / 10) / 3,
            apart == 0,
            apart == 1,
            log1p(sentence - latest.head.sentence),
            by_noun == 0,
            by_noun == 1,
            0 if by_noun is None else 1 / (1 + by_noun),
            by_mention == 0,
            0 if by_mention is None else 1 / (1 + by_mention),
            phrase.head.quoted and not pronoun.head.quoted,
            pronoun.head.quoted and not latest.head.quoted,
            latest.role == Role.SUBJECT,
        ]

    def _history(self, phrase: Phrase, pronoun: Phrase, family: int) -> list[float]:
        memory = self._discourse.memories[phrase.entity]
        same = memory.by_family[family]
        other = sum(memory.by_family) - same
        return [
            memory.first_link > 0,
            memory.first_link and 2 * (1 - memory.first_link),
            log1p(same) / 2,
            same / (1 + same + other),
            other / (1 + same + other),
            *map(log1p, memory.heat_at(pronoun.start)),
            log1p(memory.mentions) / 3,
            memory.as_subject / (1 + memory.mentions),
        ]

    def _of_pronoun(self, pronoun: Phrase, anchors: "_Anchors") -> list[float]:
        word, sentence = pronoun.head.word, self._document.sentences[pronoun.head.sentence]
        before, after = neighbour(sentence, pronoun.first - 1, -1), neighbour(sentence, pronoun.stop, 1)
        subject, previous = anchors.subject, anchors.previous
        clause = sentence[subject.stop if subject else 0 : pronoun.first]
        verbs = sum(token.tag in "VEBG" for token in clause)
        link = _link(clause)
        return [
            FAMILY[word] == IT,
            FAMILY[word] == THEY,
            *_one_hot(pronoun.role, Role.PREDICATE),
            is_reflexive(word),
            pronoun.head.quoted,
            subject is None,
            verbs == 0,
            verbs == 1,
            any(token.tag in "K," for token in clause),
            any(token.tag == "T" for token in clause),
            link in _CAUSAL,
            link in _CONTRAST,
            link in _TEMPORAL,
            link == "that" or before.word in SAYING,
            link == "and",
            before.tag in "XVEBG",
            before.tag == '"' or after.tag == '"',
            after.word in BE,
            after.word in SAYING,
            after.tag in ".,",
            log1p(pronoun.first) / 3,
            1 / (1 + pronoun.head.sentence),
            previous is None,
            bool(previous and previous.head.sentence == pronoun.head.sentence),
            bool(previous and previous.role == Role.SUBJECT),
            bool(previous and previous.head.quoted != pronoun.head.quoted),
            log1p((pronoun.start - previous.end) / 10) / 3 if previous else 2,
            subject is not None and anchors.subject_agrees,
        ]


class _Anchors:
    """The few earlier references that matter most, such as the clause's subject, with what each refers to."""

    def __init__(self, references: Iterable[Reference], pronoun: Phrase) -> None:
        family, sentence = FAMILY[pronoun.head.word], pronoun.head.sentence
        # A member of "Tom and Ann" shares the role of the whole, but is not the subject by itself.
        whole = [one for one in references if not one.phrase.within or one.phrase.role == Role.POSSESSOR]
        subjects = [one for one in whole if one.phrase.role == Role.SUBJECT]
        here = [one for one in subjects if one.phrase.head.sentence == sentence]
        before = [one for one in subjects if one.phrase.head.sentence == sentence - 1]
        objects = [one for one in whole[:4] if one.phrase.role == Role.OBJECT]
        alike = [one for one in references if one.family == family]
        chosen = (
            here[:1],
            here[1:2],
            here[-1:],
            before[:1],
            before[-1:],
            whole[:1],
            [one for one in objects if one.phrase.head.sentence == sentence],
            [one for one in subjects if one.agrees[family]],
            [one for one in references if one.agrees[family] and one.phrase.role == pronoun.role],
            alike,
            alike[1:],
            [one for one in alike if one.phrase.head.sentence == sentence],
            [one for one in alike if one.phrase.head.quoted == pronoun.head.quoted],
            [one for one in references if one.family not in (None, family)],
        )
        self.shares = [found[0].shares if found else {} for found in chosen]
        self.subject = here[0].phrase if here else None
        self.subject_agrees = bool(here and here[0].agrees[family])
        self.previous = alike[0].phrase if alike else None
        self._here = [one for one in whole if one.phrase.head.sentence == sentence]

    def doer(self, sentence: list[Token], pronoun: Phrase) -> dict[int, float]:
        """Who does the verb whose object the pronoun is. In "asked Ann to drive her", Ann does."""
        subject = next((one for one in self._here if one.phrase.role == Role.SUBJECT), None)
        if subject is None or pronoun.role not in (Role.OBJECT, Role.OBLIQUE):
            return {}
        for one in self._here:
            tags = "".join(token.tag for token in sentence[one.phrase.stop : pronoun.first])
            if one.phrase.role == Role.OBJECT and _CONTROLLED.fullmatch(tags):
                return one.shares
        tags = "".join(token.tag for token in sentence[subject.phrase.stop : pronoun.first])
        return subject.shares if _ONE_CLAUSE.fullmatch(tags) else {}


def _binding(pronoun: Phrase, doer: dict[int, float], entity: int) -> tuple[float, float, float]:
    """Tom is not "him" in "Tom hurt him", seldom is in "Tom spoke to him", and is in "Tom hurt himself"."""
    share = doer.get(entity, 0.0)
    if is_reflexive(pronoun.head.word):
        return 0.0, 0.0, (1 - share) * bool(doer)
    return share * (pronoun.role == Role.OBJECT), share * (pronoun.role == Role.OBLIQUE), 0.0


def _last_verb(sentence: list[Token], index: int) -> str:
    return next(
        (token.word for token in reversed(sentence[max(index - 6, 0) : index]) if token.tag in "XVEBG"), ""
    )


def _habits(document: Document, phrases: list[Phrase]) -> list[float]:
    """How the whole text uses an entity: people act and own things, while places follow "in"."""
    acting = sum(phrase.role in (Role.SUBJECT, Role.POSSESSOR) for phrase in phrases)
    placed = sum(
        neighbour(document.sentences[phrase.head.sentence], phrase.first - 1, -1).word in _LOCATIVE
        for phrase in phrases
    )
    count = len(phrases)
    return [
        log1p(min(count, 30)) / 3,
        acting / (count + 1),
        placed / (count + 1),
        phrases[0].head.sentence == 0,
    ]


def _crowd(agreeing: list[Phrase], pronoun: Phrase) -> list[float]:
    """How many rivals there are in this sentence, in the one before, and in all."""
    apart = [pronoun.head.sentence - one.head.sentence for one in agreeing if one.start < pronoun.start]
    return [log1p(apart.count(0)), log1p(apart.count(1)), log1p(len(apart)) / 2, not apart, len(apart) == 1]


def _ranks(phrases: list[Phrase], ends: Iterable[int], pronoun: Phrase) -> dict[Phrase, int]:
    """From 0 for the nearest before the pronoun. Those after it come last."""
    distances = [(end > pronoun.start, abs(pronoun.start - end)) for end in ends]
    return {phrases[i]: rank for rank, i in enumerate(sorted(range(len(phrases)), key=distances.__getitem__))}


def _link(clause: list[Token]) -> str:
    """The conjunction that brings in the pronoun's clause."""
    return next((token.word for token in reversed(clause[-3:]) if token.tag in "WAK"), "")


def _one_hot(value: int, size: int) -> list[bool]:
    return [value == index for index in range(size)]
