"""Any story and any number of choices, from a scorer that takes a page and ten options."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from kee.errors import KeeError
from kee.problems import ChoiceProblem, Evidence, Prediction
from kee.progress import SILENT, Progress
from kee.solvers.lm_reader import PASSAGE
from kee.solvers.lm_reader.scorer import LETTERS, Question, Scorer
from kee.solvers.relevance import Relevance

WINDOW = 768
"""Tokens of a story that are read at once."""
_OVERLAP_SHARE = 8
# A slice of a story may take a few more tokens alone than it did in place.
_SLACK = 8


class LmReader:
    def __init__(self, scorer: Scorer, share_stories: bool, progress: Progress = SILENT) -> None:
        self._scorer, self._share, self._progress = scorer, share_stories, progress
        self._window = min(WINDOW, scorer.limit // 2)

    def solve(self, problems: Sequence[ChoiceProblem]) -> list[Prediction]:
        on_story = defaultdict(list)
        for index, problem in enumerate(problems):
            self._check_length(problem)
            on_story[problem.story].append(index)
        windows = {story: self._windows(story) for story in on_story}
        predictions: dict[int, Prediction] = {}
        total = sum(len(windows[problem.story]) for problem in problems)
        with self._progress.task("Reading", total) as advance:
            for story, indexes in on_story.items():
                asked = [problems[index] for index in indexes]
                readings = []
                for window in windows[story]:
                    readings.append(self._logits(window, [Question(p.question, p.choices) for p in asked]))
                    advance(len(asked))
                predictions.update(zip(indexes, _decide(asked, windows[story], readings), strict=True))
        return [predictions[index] for index in range(len(problems))]

    def _check_length(self, problem: ChoiceProblem) -> None:
        longest = sorted(problem.choices, key=lambda choice: -len(self._scorer.tokens(choice)))
        size = len(self._scorer.tokens(Question(problem.question, tuple(longest)).prompt()))
        if size > (room := self._scorer.limit - self._window - _SLACK):
            raise KeeError(
                f"Problem {problem.id} has {size:,} tokens in its question and choices, and this model has "
                f"room for {room:,}. Shorten them, or move text into the story."
            )

    def _windows(self, story: str) -> list[str]:
        """They overlap, so that a sentence which one cuts is whole in the next."""
        coded = self._scorer.tokeniser.encode(story, add_special_tokens=False)
        starts = [start for start, _ in coded.offsets]
        if len(starts) <= self._window:
            return [story]
        overlap = self._window // _OVERLAP_SHARE
        cuts = [0, *starts[1:], *[len(story)] * self._window]
        firsts = range(0, len(starts) - overlap, self._window - overlap)
        return [story[cuts[first] : cuts[first + self._window]] for first in firsts]

    def _logits(self, passage: str, questions: list[Question]) -> list[Tensor]:
        """More options than letters are judged in heats, and the winners of those meet."""
        heats = [_heats(question) for question in questions]
        scores = iter(self._scorer.score(passage, [heat for own in heats for heat in own], self._share))
        logits = []
        for question, own in zip(questions, heats, strict=True):
            rows = [next(scores).cpu() for _ in own]
            if len(own) > 1:
                winners = tuple(heat.options[int(row.argmax())] for heat, row in zip(own, rows, strict=True))
                (final,) = self._logits(passage, [Question(question.text, winners)])
                rows = [row - row.max() + level for row, level in zip(rows, final, strict=True)]
            logits.append(torch.cat(rows))
        return logits


def _heats(question: Question) -> list[Question]:
    """Of even size, so that none has a lone option."""
    options = question.options
    count = -(-len(options) // len(LETTERS))
    cuts = [len(options) * heat // count for heat in range(count + 1)]
    return [Question(question.text, options[cuts[heat] : cuts[heat + 1]]) for heat in range(count)]


def _decide(
    asked: list[ChoiceProblem], windows: list[str], readings: list[list[Tensor]]
) -> Iterator[Prediction]:
    """Of several windows, the one answers that is surest and shares most with the question."""
    if len(windows) == 1:
        yield from (Prediction.from_scores(logits.softmax(0).tolist()) for logits in readings[0])
        return
    relevance = Relevance(windows)
    for problem, logits in zip(asked, zip(*readings, strict=True), strict=True):
        margins = -torch.stack(logits).topk(2).values.diff()[:, 0]
        best = int((margins + torch.tensor(relevance(problem.question, *problem.choices))).argmax())
        passage = Evidence(PASSAGE, windows[best], int(logits[best].argmax()), float(margins[best]))
        flag = f"read in {len(windows)} windows"
        yield Prediction.from_scores(logits[best].softmax(0).tolist(), [passage], [flag])
