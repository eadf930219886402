"""What `kee resolve` says of a text. Offsets count characters, and slice the text as it was given."""

from dataclasses import dataclass

from kee.problems import Evidence


@dataclass(frozen=True)
class Mention:
    text: str
    start: int | None
    """None, as `end` is, only for a caller's candidate that is not in the text."""
    end: int | None


@dataclass(frozen=True)
class Candidate(Mention):
    probability: float


@dataclass(frozen=True)
class Pronoun:
    text: str
    start: int
    end: int
    antecedent: Mention | None
    """None where the solver abstains; `flags` then says why."""
    confidence: float
    """The chance that the best candidate is right."""
    evidence: list[Evidence]
    related: list[Evidence]
    candidates: list[Candidate]
    choice: int | None
    """The antecedent's index in `candidates`."""
    flags: list[str]


@dataclass(frozen=True)
class Resolution:
    id: str | None
    solver: str
    text: str
    pronouns: list[Pronoun]
    skipped: list[Mention]
    """Each dummy "it"."""
    rewritten: str | None
