"""kee's own recipe: each link against a stranger, and the tiers against each other."""

import numpy as np

from kee.constraint_pool import Rows, Rule, Tier, among
from kee.constraints.derivation import derived_links
from kee.constraints.drafting import Draft
from kee.constraints.links import Links, Partners
from kee.constraints.relations import Recipe

OWN_COPIES = 8
"""Strangers that each of the user's facts is set against, fewer where that would pass OWN_ROWS."""
OWN_ROWS = 200_000
GRADES = 10
"""A fact's strength is rounded to one of this many powers of 1/√2, so that a few rules cover all."""


def draft_in_tiers(draft: Draft, recipe: Recipe) -> None:
    derived = derived_links(draft, recipe)
    derived = derived[derived.each(lambda kind: recipe.treatment(kind).weight * draft.factor(kind)) > 0]
    draft.strangers.bar(derived.keys())
    links = draft.links + derived
    own = links.where(lambda kind: kind.own)
    _against_strangers(draft, recipe, links[~own], 1)
    copies = int(np.clip(OWN_ROWS // max(own.sum(), 1), 1, OWN_COPIES))
    _against_strangers(draft, recipe, links[own], copies)
    _closer_tiers_first(draft, recipe, links[~own], recipe.order_share)
    _closer_tiers_first(draft, recipe, links[own], 1)


def _against_strangers(draft: Draft, recipe: Recipe, links: Links, copies: int) -> None:
    links = links[np.arange(len(links)).repeat(copies)]
    links = links.turned((np.arange(len(links)) + draft.random.integers(2)) % 2 == 1)
    grades = np.minimum(np.round(-2 * recipe.trust * np.log2(np.minimum(links.weight, 1))), GRADES - 1)
    present, graded = np.unique(links.kind * GRADES + grades.astype(int), return_inverse=True)
    rules = np.empty(len(present), np.int32)
    for place, (index, grade) in enumerate(divmod(code, GRADES) for code in present.tolist()):
        kind = links.kinds[index]
        asked = recipe.treatment(kind)
        weight = asked.weight * draft.factor(kind) * 2 ** (-grade / 2) / copies
        rules[place] = draft.rule(Rule(kind.relation, kind.kb, weight, asked.margin, asked.tier, kind.own))
    stranger = draft.strangers.draw(links.head, np.arange(len(draft.lexicon)))
    apart = _tiers(links, recipe) == Tier.OPPOSITE
    near, far = np.where(apart, stranger, links.tail), np.where(apart, links.tail, stranger)
    draft.add(links.head, near, links.head, far, rules[graded])


def _closer_tiers_first(draft: Draft, recipe: Recipe, links: Links, share: float) -> None:
    """A word's synonym before its hypernym, that before a related word, and all before an opposite."""
    tiers = _tiers(links, recipe)
    for tier in (Tier.BROADER, Tier.RELATED, Tier.OPPOSITE):
        closer = links[(tiers >= Tier.SAME) & (tiers < tier)]
        farther = links[(tiers == tier) & (draft.random.random(len(links)) < share)]
        farther = farther[~among(links[tiers < tier].keys(), farther.head, farther.tail)].both_ways()
        closer = closer.both_ways()
        partner = Partners(closer.head, closer.tail, closer.weight).draw(farther.head, draft.random)
        rules = np.zeros(len(links.kinds), np.int32)
        for index in np.unique(farther.kind).tolist():
            kind = links.kinds[index]
            weight = recipe.treatment(kind).weight * draft.factor(kind)
            rules[index] = draft.rule(
                Rule(kind.relation, kind.kb, weight, recipe.order_margin, Tier.ORDER, kind.own)
            )
        draft.add(farther.head, partner, farther.head, farther.tail, rules[farther.kind])


def _tiers(links: Links, recipe: Recipe) -> Rows:
    return links.each(lambda kind: recipe.treatment(kind).tier).astype(np.int8)
