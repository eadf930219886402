"""Labelled data read as raw text, for fitting and scoring what `kee resolve` does."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from kee.evaluation.conll import MarkedText, read_marked_texts
from kee.files import DEFAULT_ENCODING
from kee.problems import Dataset, PronounProblem
from kee.resolution.handover import hand_over
from kee.solvers.salience.document import Document
from kee.solvers.salience.locating import candidate_spans
from kee.solvers.salience.network import shipped_network
from kee.solvers.salience.phrases import Kind, Phrase
from kee.solvers.salience.ranking import rank_pronouns

_SPLITS = ("test", "tune", "fit", "fit", "fit")


class LabelledProblem(NamedTuple):
    problem: PronounProblem
    right: tuple[int, ...]
    """Empty where no candidate is right. Two are, where "Tom" and "the boy" were not seen to be one."""

    @property
    def answer(self) -> int | None:
        return self.right[0] if self.right else None


class Gold:
    """The marked entity of each phrase that was found in a text."""

    def __init__(self, marked: MarkedText) -> None:
        self.document = document = Document(marked.text)
        pronouns = {
            (p.start, p.end): p for found in document.phrases for p in found if p.kind == Kind.PRONOUN
        }
        self.entities: dict[Phrase, str] = {}
        self.first_noun: dict[str, int] = {}
        """Where each entity is first called by more than a pronoun."""
        for span in sorted(marked.mentions, key=lambda span: span[1] - span[0]):
            entity = marked.mentions[span]
            if span not in pronouns:
                self.first_noun[entity] = min(span[0], self.first_noun.get(entity, span[0]))
            if phrase := pronouns.get(span) or document.phrase_at(*span):
                self.entities.setdefault(phrase, entity)

    def entity(self, candidate: Phrase) -> str | None:
        """An unmarked phrase, as most in GAP are, takes the mark of another in its group."""
        group = (candidate, *self.document.entities[candidate.entity].phrases)
        return next((self.entities[phrase] for phrase in group if phrase in self.entities), None)

    def has_antecedent(self, offset: int, entity: str) -> bool:
        """Whether a marked noun phrase of the entity starts before the end of the sentence at `offset`."""
        end = self.document.sentences[self.document.sentence_at(offset)][-1].end
        return self.first_noun.get(entity, end) < end

    def right(self, pronoun: Phrase, candidates: Iterable[Phrase]) -> tuple[int, ...]:
        return tuple(i for i, one in enumerate(candidates) if self.entity(one) == self.entities[pronoun])


def litbank_texts(path: Path, split: str) -> list[MarkedText]:
    """`split` is fit, tune or test: three, one and one of each five documents, in order of name."""
    texts = sorted(read_marked_texts(path, DEFAULT_ENCODING), key=lambda marked: marked.name)
    return [marked for index, marked in enumerate(texts) if _SPLITS[index % len(_SPLITS)] == split]


def problem_texts(dataset: Dataset[PronounProblem]) -> Iterator[MarkedText]:
    """A problem is left out if its right candidate is not in its text, or it has none."""
    for problem, answer in zip(dataset.problems, dataset.answers, strict=True):
        spans = candidate_spans(problem)
        if answer is not None and spans[answer]:
            mentions = {span: str(index) for index, span in enumerate(spans) if span}
            mentions[problem.offset, problem.offset + len(problem.pronoun)] = str(answer)
            yield MarkedText(problem.id, problem.text, mentions)


def labelled_problems(texts: Iterable[MarkedText]) -> Iterator[LabelledProblem]:
    """What a solver is handed for each marked pronoun."""
    for marked in texts:
        gold = Gold(marked)
        for ranking in rank_pronouns(gold.document, shipped_network()):
            name = f"{marked.name}:{ranking.pronoun.start}"
            if ranking.pronoun in gold.entities and (problem := hand_over(gold.document, ranking, name)):
                handed = ranking.candidates[: len(problem.candidates)]
                yield LabelledProblem(problem, gold.right(ranking.pronoun, handed))
