"""What `hybrid` weighs. A candidate's score is the sum of its cues' values times their features' weights."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from kee.problems import PronounProblem


class Cue(NamedTuple):
    feature: str
    choice: int
    value: float
    source: str
    text: str


CueSource = Callable[[Sequence[PronounProblem]], list[list[Cue]]]
