"""The questions that a reader is fitted on, and those that its fitting stops by."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kee.evaluation.datasets import DataSource
from kee.evaluation.overlap import OverlapFilter
from kee.files import file_hash
from kee.problems import ChoiceProblem, Dataset
from kee.progress import Progress

_HELD_OUT_EVERY = 10
# With fewer, a tenth is too noisy to stop by, and every story is needed.
_FEWEST_STORIES = 50


@dataclass(frozen=True)
class Split:
    train: Dataset[ChoiceProblem]
    dev: Dataset[ChoiceProblem] | None = None
    dev_name: str | None = None
    dev_hash: str | None = None


def split_for_fitting(sources: Sequence[DataSource], dev: str, encoding: str, progress: Progress) -> Split:
    """With no `dev`: MCScript's own, else a tenth of the stories, since questions on one story are alike."""
    guard = OverlapFilter(source.path for source in sources)
    datasets = [guard.problems(source.problems(ChoiceProblem)) for source in sources]
    if guard.dropped:
        progress.note(guard.note())
    items = [item for each in datasets for item in zip(each.problems, each.answers, strict=True)]
    stories = {problem.story for problem, _ in items}
    if dev or any(source.name.lower() == "mcscript" for source in sources):
        source = DataSource(dev or "mcscript-dev", encoding, progress)
        held_out = source.problems(ChoiceProblem)
        if shared := stories & {problem.story for problem in held_out.problems}:
            progress.note(
                f"{len(shared):,} stories of {source.name} are also fitted on, so its score is too high."
            )
        return Split(_dataset(items), held_out, source.name, file_hash(source.path))
    if len(stories) < _FEWEST_STORIES:
        progress.note(
            f"{len(stories)} stories are too few to hold any out, so the last pass is kept. See --dev."
        )
        return Split(_dataset(items))
    held = set(
        sorted(stories, key=lambda story: (zlib.crc32(ascii(story).encode()), story))[::_HELD_OUT_EVERY]
    )
    train, rest = (
        _dataset(item for item in items if (item[0].story in held) is out) for out in (False, True)
    )
    return Split(train, rest, "a tenth of the stories")


def _dataset(items: Iterable[tuple[ChoiceProblem, int | None]]) -> Dataset[ChoiceProblem]:
    problems, answers = zip(*items, strict=True)
    return Dataset(list(problems), answers)
