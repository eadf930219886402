"""What `kee resolve` is asked. Light, so that its help is quick."""

from collections.abc import Sequence
from dataclasses import dataclass

from kee.errors import KeeError, check_text
from kee.files import DEFAULT_ENCODING
from kee.limits import MAX_CHOICES, MAX_TEXT_CHARACTERS
from kee.settings import setting
from kee.solvers.settings import SolverSettings

DEFAULT_RESOLVER = "hybrid"


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise KeeError(f"The text has over {MAX_TEXT_CHARACTERS:,} characters. Split it into several.")


@dataclass(frozen=True)
class ResolveSettings(SolverSettings):
    threshold: float = setting(0.5, "Give no antecedent below this confidence.", within=(0, 1))
    rewrite: bool = setting(False, "Put the antecedents in the pronouns' places.")
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of files that have no byte order mark.")


@dataclass(frozen=True)
class Request:
    """A text, and whatever of its problem the caller would rather state than have found."""

    text: str
    candidates: Sequence[str] | None = None
    pronoun: str | None = None
    offset: int | None = None
    id: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise KeeError(f'"text" is {self.text!r:.40}. Give a string.')
        if not isinstance(self.pronoun, str | None):
            raise KeeError(f'"pronoun" is {self.pronoun!r:.40}. Give a string, such as "she".')
        if self.offset is not None and type(self.offset) is not int:
            raise KeeError(f'"offset" is {self.offset!r:.40}. Give a whole number of characters.')
        if self.candidates is not None:
            self._check_candidates(self.candidates)
        check_length(len(self.text))
        check_text("The text", "".join([self.text, *(self.candidates or ())]))

    @staticmethod
    def _check_candidates(candidates: object) -> None:
        if not isinstance(candidates, list | tuple) or not all(isinstance(one, str) for one in candidates):
            raise KeeError(f'"candidates" is {candidates!r:.40}. Give a list of strings.')
        if len(candidates) > MAX_CHOICES:
            raise KeeError(f"There are {len(candidates):,} candidates. Give at most {MAX_CHOICES:,}.")
        distinct = {one.strip().lower() for one in candidates}
        if len(distinct) < max(2, len(candidates)) or "" in distinct:
            raise KeeError(
                f"The candidates are {list(candidates)!r:.200}. "
                "Give two or more, different and none empty, or none to have them found."
            )
