"""Resolving a stream of texts, with their problems sent to the solver in batches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TypeVar

from kee.errors import prefixed
from kee.plain_text import PlainText, plain
from kee.problems import Prediction, PronounProblem, Solver
from kee.progress import SILENT, Progress
from kee.resolution.questions import Question, asked_pronouns, found_questions, given_questions, mention
from kee.resolution.results import Candidate, Mention, Pronoun, Resolution
from kee.resolution.rewriting import rewrite
from kee.resolution.settings import Request, ResolveSettings
from kee.solvers.salience.document import Document

BATCH = 64
"""Problems, or texts, that may wait for the solver."""
_ROUNDING = 1e-6

Placed = TypeVar("Placed", Mention, Candidate, Pronoun)


@dataclass
class _Reading:
    """Until the result is made, offsets are those of the plain text."""

    request: Request
    text: PlainText
    document: Document
    pronouns: list[Pronoun] = field(default_factory=list)

    def result(self, solver: str, rewritten: bool) -> Resolution:
        starts = {pronoun.start for pronoun in self.pronouns}
        dummies = [(one.start, one.end) for one in self.document.dummies if one.start not in starts]
        return Resolution(
            self.request.id,
            solver,
            self.text.saved,
            self.pronouns if self.text.text == self.text.saved else list(map(self._moved, self.pronouns)),
            [self._as_saved(mention(self.document, span)) for span in dummies],
            rewrite(self.text, self.document, self.pronouns) if rewritten else None,
        )

    def _moved(self, pronoun: Pronoun) -> Pronoun:
        return replace(
            self._as_saved(pronoun),
            antecedent=pronoun.antecedent and self._as_saved(pronoun.antecedent),
            candidates=list(map(self._as_saved, pronoun.candidates)),
        )

    def _as_saved(self, found: Placed) -> Placed:
        if found.start is None or found.end is None:
            return found
        start, end = self.text.outward(found.start, found.end)
        return replace(found, text=self.text.saved[start:end], start=start, end=end)


class Resolver:
    def __init__(
        self,
        name: str,
        load: Callable[[], Solver[PronounProblem]],
        settings: ResolveSettings,
        progress: Progress,
    ) -> None:
        """`load` is called at the first pronoun, so a text with none needs no model."""
        self._name, self._load, self._settings, self._progress = name, load, settings, progress
        self._solver: Solver[PronounProblem] | None = None

    def resolve(self, texts: str | Request | Iterable[str | Request]) -> Iterator[Resolution]:
        """One result for each text, in order."""
        asked: list[tuple[_Reading, Question]] = []
        read: list[_Reading] = []
        for given in texts if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]:
            request = given if isinstance(given, Request) else Request(given)
            text = PlainText(request.text)
            reading = _Reading(request, text, Document(text.text))
            for question in self._questions(reading):
                asked.append((reading, question))
                if len(asked) >= BATCH:
                    self._answer(asked)
            read.append(reading)
            if len(read) >= BATCH:
                self._answer(asked)
            yield from self._finish(read, asked)
        self._answer(asked)
        yield from self._finish(read, asked)

    def _questions(self, reading: _Reading) -> Iterator[Question]:
        request, document = reading.request, reading.document
        with nullcontext() if request.id is None else prefixed(f"Text {request.id}"):
            pronouns = asked_pronouns(reading.text, document, request)
        if not pronouns:
            return
        self._solver = self._solver or self._load()
        if request.candidates:
            questions = given_questions(document, pronouns, list(map(plain, request.candidates)))
        else:
            questions = found_questions(document, pronouns, has_solver=self._name != "salience")
        progress = self._progress if len(pronouns) > BATCH else SILENT
        with progress.task("Resolving", len(pronouns)) as advance:
            for question in questions:
                yield question
                advance(1)

    def _answer(self, asked: list[tuple[_Reading, Question]]) -> None:
        problems = [question.task for _, question in asked if isinstance(question.task, PronounProblem)]
        solved = iter(self._solver.solve(problems) if self._solver and problems else ())
        for reading, question in asked:
            prediction = question.task if isinstance(question.task, Prediction) else next(solved)
            reading.pronouns.append(self._reported(reading.document, question, prediction))
        asked.clear()

    def _reported(self, document: Document, question: Question, prediction: Prediction) -> Pronoun:
        confidence = prediction.confidence
        # Only hybrid weighs the chance that no candidate is right.
        if isinstance(question.task, PronounProblem) and question.task.priors and self._name != "hybrid":
            confidence *= sum(question.task.priors)
        choice, flags = prediction.choice, [*question.flags, *prediction.flags]
        if choice is not None and confidence < self._settings.threshold:
            choice, flags = None, [*flags, "unsure"]
        chances = _chances(prediction.scores, confidence, question.priors)
        start, end = question.pronoun
        return Pronoun(
            document.text[start:end],
            start,
            end,
            None if choice is None else question.candidates[choice],
            confidence,
            list(prediction.evidence),
            list(prediction.related),
            [
                Candidate(one.text, one.start, one.end, chance)
                for one, chance in zip(question.candidates, chances, strict=True)
            ],
            choice,
            flags,
        )

    def _finish(self, read: list[_Reading], asked: list[tuple[_Reading, Question]]) -> Iterator[Resolution]:
        """The texts before the first that still waits for an answer."""
        while read and not (asked and asked[0][0] is read[0]):
            yield read.pop(0).result(self._name, self._settings.rewrite)


def _chances(scores: tuple[float, ...], confidence: float, priors: tuple[float, ...]) -> list[float]:
    """The best has the confidence. Candidates that the solver did not see share in what it left over."""
    seen = [score / max(scores) * confidence for score in scores]
    left = max(1 - sum(seen), 0) / max(1 - sum(priors[: len(seen)]), _ROUNDING)
    return seen + [prior * min(left, 1) for prior in priors[len(seen) :]]
