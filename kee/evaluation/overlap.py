"""Keeping the public test sets out of what solvers are fitted on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from kee.catalogue import at_hand
from kee.errors import KeeError
from kee.evaluation.datasets import DataSource
from kee.files import DEFAULT_ENCODING, file_hash
from kee.problems import ChoiceProblem, Dataset, Problem, PronounProblem
from kee.progress import SILENT
from kee.solvers.pairs import Passage
from kee.text import tokenise

PRONOUN_TESTS = ("pdp60", "wsc273", "dpr-test")
STORY_TESTS = ("mcscript-test",)
RUN = 8
# Stories on one everyday theme share phrases by chance, so a copy must share this much.
_COPIED_SHARE = 0.5
# A pronoun this many words from a shared run may stand in the same passage.
_MARGIN = 50
# These words mark the three pairs of DPR training items that are also in WSC.
_KNOWN_LEAKS = ({"james", "robert", "favor"}, {"medvedev", "putin", "presidency"}, {"emma", "janie", "ball"})

Run = tuple[str, ...]


def word_runs(words: Sequence[str]) -> Iterator[Run]:
    """A text shorter than a run is one run."""
    return zip(*(words[i:] for i in range(min(RUN, len(words)))), strict=False)


class OverlapFilter:
    """Drops training items that share a run of words with a test set that is at hand; none is downloaded.

    A test set that is itself among the training `files` was asked for, and is not guarded.
    """

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self._wanted = {file_hash(file) for file in files if file.is_file()}
        self.tests: list[str] = []
        """The sets that anything was compared with so far."""
        self.dropped = 0
        """Problems or pairs, so far."""

    def problems(self, dataset: Dataset[Any]) -> Dataset[Any]:
        """The twin of a dropped problem goes with it."""
        leaks = {index for index, problem in enumerate(dataset.problems) if self._leaks(problem)}
        leaks.update(*(twins for twins in dataset.twins if not leaks.isdisjoint(twins)))
        kept = {old: new for new, old in enumerate(i for i in range(len(dataset.problems)) if i not in leaks)}
        if not kept:
            raise KeeError("Every problem overlaps a public test set. Fit on other problems.")
        self.dropped += len(leaks)
        return Dataset(
            [dataset.problems[index] for index in kept],
            [dataset.answers[index] for index in kept],
            twins=[(kept[one], kept[other]) for one, other in dataset.twins if one in kept],
        )

    def passages(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        """A long document loses only the pairs near the shared words."""
        for words, pairs in passages:
            runs = word_runs(list(map(str.lower, words))) if self._pronoun_runs else ()
            shared = [start for start, run in enumerate(runs) if run in self._pronoun_runs]
            near = {place for start in shared for place in range(start - _MARGIN, start + RUN + _MARGIN)}
            kept = [pair for pair in pairs if pair.pronoun.start not in near]
            self.dropped += len(pairs) - len(kept)
            yield Passage(words, kept)

    def note(self) -> str:
        compared = ", ".join(self.tests) or "known leaks only, as no test set is at hand"
        return f"Left out {self.dropped:,} training items that overlap a test set (compared with {compared})."

    def _leaks(self, problem: PronounProblem | ChoiceProblem) -> bool:
        if isinstance(problem, ChoiceProblem):
            runs = set(word_runs(tokenise(problem.story)))
            return len(runs & self._story_runs) > _COPIED_SHARE * len(runs)
        words = tokenise(problem.text)
        shared = not self._pronoun_runs.isdisjoint(word_runs(words))
        return shared or (len(words) < 2 * RUN and any(leak.issubset(words) for leak in _KNOWN_LEAKS))

    @cached_property
    def _pronoun_runs(self) -> set[Run]:
        texts = {problem.text for problem in self._test_problems(PRONOUN_TESTS, PronounProblem)}
        return {run for text in texts for run in word_runs(tokenise(text))}

    @cached_property
    def _story_runs(self) -> set[Run]:
        stories = {problem.story for problem in self._test_problems(STORY_TESTS, ChoiceProblem)}
        return {run for story in stories for run in word_runs(tokenise(story))}

    def _test_problems(self, names: Sequence[str], kind: type[Problem]) -> Iterator[Problem]:
        for name in names:
            path = at_hand(name)
            if path and file_hash(path) not in self._wanted:
                self.tests.append(name)
                yield from DataSource(path, DEFAULT_ENCODING, SILENT).problems(kind).problems
