"""What fitting and answering ask of each of the four readers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kee.problems import Evidence
from kee.progress import Progress
from kee.solvers.reading.background import Background
from kee.solvers.reading.layers import Block
from kee.solvers.reading.lexicon import Ids, Lexicon, Question, Story
from kee.solvers.story_evidence import STORY
from kee.vectors import Floats

Prepared = TypeVar("Prepared")
Rows = Sequence[int]
"""Some of a lexicon's questions."""

LEAST_EVIDENCE = 0.05
"""In log odds."""
FEWEST_STEPS = 40
"""In a pass, so that a small data set is learnt too."""


class System(nn.Module, ABC, Generic[Prepared]):
    """`Prepared` is what it works out once from a lexicon's questions."""

    def __init__(self, background: Background) -> None:
        super().__init__()
        self.background = background
        self.tables: dict[str, NDArray[Any]] = {}
        """What `adapt` learns that stays on the CPU."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        weights = {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}
        return (
            named("weights", weights)
            | named("tables", self.tables)
            | named("background", self.background.arrays)
        )

    def load(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.load_state_dict({name: torch.tensor(value) for name, value in within("weights", arrays).items()})
        self.tables = within("tables", arrays)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def prepare(self, lexicon: Lexicon, progress: Progress) -> Prepared: ...

    def adapt(self, prepared: Prepared, answers: Rows) -> None:
        """Learn what takes no gradient steps."""

    @abstractmethod
    def shuffled(self, questions: Sequence[Question], random: np.random.Generator) -> list[list[int]]:
        """One pass's batches, as many each time."""

    @abstractmethod
    def loss(self, prepared: Prepared, rows: Rows, answers: Tensor) -> Tensor: ...

    @abstractmethod
    def scores(self, prepared: Prepared, rows: Rows) -> Tensor:
        """(rows, most choices): log probabilities."""

    @abstractmethod
    def explained(self, prepared: Prepared, rows: Rows) -> tuple[Tensor, list[list[Evidence]]]:
        """`scores`, and the evidence for each best choice."""


def named(group: str, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {f"{group}/{name}": value for name, value in arrays.items()}


def within(group: str, arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {name.split("/", 1)[1]: value for name, value in arrays.items() if name.startswith(f"{group}/")}


def cited_sentence(story: Story, sentences: Ids, weights: Floats, choice: int) -> list[Evidence]:
    """The sentence that has most of `weights`, if that is enough to count."""
    totals = np.bincount(sentences, weights)
    best = int(totals.argmax())
    cited = Evidence(STORY, story.sentences[best], choice, float(totals[best]))
    return [cited] if cited.weight >= LEAST_EVIDENCE else []


def by_question(logits: Tensor, choices: Block) -> Tensor:
    """From a logit for each choice to log probabilities for each question, minus infinity beyond its last."""
    return choices.pad(logits[:, None])[..., 0].masked_fill(~choices.real, -torch.inf).log_softmax(1)


def lead_gradient(scores: Tensor, inputs: Tensor) -> Tensor:
    """Of each best choice's log odds. No two questions share an input, so one pass serves them all."""
    best = scores.argmax(1, keepdim=True)
    lead = scores.gather(1, best)[:, 0] - scores.scatter(1, best, -torch.inf).logsumexp(1)
    return torch.autograd.grad(lead.sum(), inputs)[0]
