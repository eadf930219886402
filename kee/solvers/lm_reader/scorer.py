"""What every kind of backbone does: weigh the letters of a question's options, given a passage."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tokenizers import Tokenizer
from torch import Tensor

from kee.errors import KeeError

LETTERS = "ABCDEFGHIJ"
# Flan-T5 was tuned on inputs of this length, and attention's cost grows with its square.
_LONGEST_INPUT = 2048

Tokens = list[int]


class Question(NamedTuple):
    text: str
    options: tuple[str, ...]
    """No more than there are letters."""

    def prompt(self) -> str:
        listed = "".join(
            f"({letter}) {option}\n" for letter, option in zip(LETTERS, self.options, strict=False)
        )
        return f"Question: {self.text}\nOptions:\n{listed}Answer:"


class Scorer(ABC):
    def __init__(self, tokeniser: Tokenizer, positions: int | None = None) -> None:
        self.tokeniser = tokeniser
        self.limit = min(positions or _LONGEST_INPUT, _LONGEST_INPUT)
        """The most tokens in a passage and a question together."""
        labels = [self.tokens(f"({letter})") for letter in LETTERS]
        self.lead: Tokens = [
            step[0] for step in takewhile(lambda s: len(set(s)) == 1, zip(*labels, strict=False))
        ]
        """What the model writes before the letter."""
        self.letters = [token for label in labels for token in label[len(self.lead) :][:1]]
        if len(set(self.letters)) < len(LETTERS):
            raise KeeError(
                f"The model's tokeniser cannot tell the letters {LETTERS} apart. Name another model."
            )

    @abstractmethod
    def score(self, passage: str, questions: Sequence[Question], share: bool) -> list[Tensor]:
        """For each question, a logit for each option. They do not depend on the other questions.

        `share` allows an approximation that reads the passage once for them all.
        """

    def tokens(self, text: str, whole: bool = False) -> Tokens:
        """`whole` adds the marks that begin and end an input."""
        return list(self.tokeniser.encode(text, add_special_tokens=whole).ids)
