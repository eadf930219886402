"""kee's own recipe."""

import numpy as np

from kee.constraint_pool import Rule
from kee.constraints.drafting import Draft
from kee.constraints.relations import Recipe, Tier


def draft_in_tiers(draft: Draft, recipe: Recipe) -> None:
    links, random = draft.links, draft.random
    expected = links.each(lambda kind: recipe.treatment(kind).weight * draft.factor(kind.relation))
    expected *= np.sqrt(np.minimum(links.weight, 1))
    copies = np.where(links.where(lambda kind: kind.own), 32, expected + random.random(len(links)))
    drawn = links[np.arange(len(links)).repeat(copies.astype(int))]
    drawn = drawn.turned(random.random(len(drawn)) < 0.5)
    rules = [
        draft.rule(Rule(kind.relation, kind.kb, 1.0, recipe.treatment(kind).margin)) for kind in links.kinds
    ]
    stranger = draft.strangers.draw(drawn.head, np.arange(len(draft.lexicon)))
    apart = drawn.where(lambda kind: recipe.treatment(kind).tier == Tier.OPPOSITE)
    near, far = np.where(apart, stranger, drawn.tail), np.where(apart, drawn.tail, stranger)
    draft.add(drawn.head, near, drawn.head, far, np.array(rules, np.int32)[drawn.kind])
