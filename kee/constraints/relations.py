"""What each relation asks of the vectors in kee's own recipe, as tuned on MEN dev and SimVerb."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kee.constraint_pool import Tier
from kee.constraints.links import INDIRECT_ANTONYM, INFLECTION, SAME_CATEGORY, Kind
from kee.facts import is_negative
from kee.graph.settings import CAUSECOM, CONCEPTNET


@dataclass(frozen=True)
class Treatment:
    tier: Tier
    weight: float
    margin: float
    """How much closer than a stranger a pair should be; for opposites, how much farther."""


UNUSED = Treatment(Tier.RELATED, 0, 0)

# A key is a relation, or "kb relation" where one base deserves less trust than another.
_PUBLIC = {
    "FormOf": Treatment(Tier.FORM, 0.8, 1.2),
    INFLECTION: Treatment(Tier.FORM, 0.8, 1.2),
    "Synonym": Treatment(Tier.SAME, 1.0, 1.2),
    f"{CONCEPTNET} Synonym": Treatment(Tier.SAME, 0.4, 1.2),
    **dict.fromkeys(("SimilarTo", "AlsoSee", "VerbGroup"), Treatment(Tier.SAME, 0.8, 1.2)),
    "Hypernym": Treatment(Tier.BROADER, 1.0, 1.0),
    **dict.fromkeys(("IsA", "InstanceOf", "MannerOf"), Treatment(Tier.BROADER, 0.5, 1.0)),
    **dict.fromkeys(("DerivedFrom", "PertainsTo"), Treatment(Tier.FORM, 1.2, 1.2)),
    "RelatedTo": Treatment(Tier.RELATED, 1.0, 0.8),
    SAME_CATEGORY: Treatment(Tier.RELATED, 0.5, 0.8),
    f"{CAUSECOM} Causes": Treatment(Tier.RELATED, 0.03, 0.6),
    "Antonym": Treatment(Tier.OPPOSITE, 3.0, 0.0),
    f"{CONCEPTNET} Antonym": Treatment(Tier.OPPOSITE, 1.5, 0.0),
    INDIRECT_ANTONYM: Treatment(Tier.OPPOSITE, 1.5, 0.0),
    "DistinctFrom": Treatment(Tier.OPPOSITE, 0.5, 0.0),
}
_OWN = {
    Tier.FORM: Treatment(Tier.FORM, 4, 0.6),
    Tier.SAME: Treatment(Tier.SAME, 4, 0.6),
    Tier.BROADER: Treatment(Tier.BROADER, 4, 0.4),
    Tier.RELATED: Treatment(Tier.RELATED, 4, 0.25),
    Tier.OPPOSITE: Treatment(Tier.OPPOSITE, 4, 0.15),
}


@dataclass(frozen=True)
class Recipe:
    public: Mapping[str, Treatment] = field(default_factory=lambda: _PUBLIC)
    other: Treatment = Treatment(Tier.RELATED, 0.8, 0.8)
    """For the positive relations that `public` does not name."""
    trust: float = 0.55
    """The power to which a fact's weight in the graph, capped at 1, is raised."""
    order_share: float = 0.1
    """Of public facts, how many are also ranked below one of a closer tier."""
    order_margin: float = 0.05

    def treatment(self, kind: Kind) -> Treatment:
        negative = is_negative(kind.relation)
        general = self.public.get(kind.relation, UNUSED if negative else self.other)
        if kind.own:
            return _OWN[Tier.OPPOSITE if negative else general.tier]
        return self.public.get(f"{kind.kb} {kind.relation}", general)


DEFAULT_RECIPE = Recipe()
