"""A text read once: its sentences, phrases and entities, and the pronouns that may have an antecedent."""

from bisect import bisect_right

from kee.solvers.salience.dummy import is_dummy
from kee.solvers.salience.entities import Entities
from kee.solvers.salience.phrases import Kind, Phrase, find_phrases
from kee.solvers.salience.pronouns import FAMILY
from kee.solvers.salience.roles import assign_roles
from kee.solvers.salience.tagging import tag_sentences
from kee.solvers.salience.tokens import split_sentences


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences = split_sentences(text)
        tag_sentences(self.sentences)
        entities = Entities()
        self.phrases: list[list[Phrase]] = []
        """For each sentence."""
        self.pronouns: list[Phrase] = []
        self.dummies: list[Phrase] = []
        for sentence in self.sentences:
            phrases = find_phrases(sentence)
            assign_roles(sentence, phrases)
            self.phrases.append(entities.add(sentence, phrases))
            for phrase in phrases:
                is_whole_word = not text[phrase.end : phrase.end + 1].isalnum()  # not the "he" of "hen't"
                if phrase.kind == Kind.PRONOUN and phrase.head.word in FAMILY and is_whole_word:
                    (self.dummies if is_dummy(sentence, phrase.first) else self.pronouns).append(phrase)
        self.entities = entities.all
        self._starts = [sentence[0].start for sentence in self.sentences]

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def phrase_at(self, start: int, end: int) -> Phrase | None:
        """The noun phrase that these characters stand for: the first and longest with its head among them."""
        phrases = self.phrases[self.sentence_at(start)] if self.sentences else []
        inside = [p for p in phrases if p.kind != Kind.PRONOUN and start <= p.head.start < end]
        if exact := [phrase for phrase in inside if (phrase.start, phrase.end) == (start, end)]:
            return exact[0]
        fitting = [phrase for phrase in inside if phrase.kind != Kind.COORDINATION or phrase.start >= start]
        return min(fitting, key=lambda phrase: (phrase.start, -phrase.end), default=None)

    def words(self, phrase: Phrase) -> str:
        """With single spaces, however the text was wrapped."""
        return " ".join(self.text[phrase.start : phrase.end].split())
