"""What each relation asks of the vectors in kee's own recipe."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from kee.constraints.links import Kind
from kee.facts import is_negative


class Tier(IntEnum):
    """From the closest to the farthest."""

    SAME = 0
    BROADER = 1
    RELATED = 2
    OPPOSITE = 3


@dataclass(frozen=True)
class Treatment:
    tier: Tier
    weight: float
    """Constraints drawn for a fact of full strength."""
    margin: float


UNUSED = Treatment(Tier.RELATED, 0, 0)
_PUBLIC = {
    "Synonym": Treatment(Tier.SAME, 4, 0.8),
    "SimilarTo": Treatment(Tier.SAME, 2, 0.7),
    "Hypernym": Treatment(Tier.BROADER, 2, 0.6),
    "IsA": Treatment(Tier.BROADER, 1, 0.5),
    "Antonym": Treatment(Tier.OPPOSITE, 8, 0.6),
}


@dataclass(frozen=True)
class Recipe:
    public: Mapping[str, Treatment] = field(default_factory=lambda: _PUBLIC)
    other: Treatment = Treatment(Tier.RELATED, 0.3, 0.4)
    order_margin: float = 0.2
    order_copies: int = 32

    def treatment(self, kind: Kind) -> Treatment:
        return self.public.get(kind.relation, UNUSED if is_negative(kind.relation) else self.other)


DEFAULT_RECIPE = Recipe()
