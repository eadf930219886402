"""From the graph to one run's constraints. The same graph, vocabulary and seed give the same pool."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from kee.constraint_pool import ConstraintPool, Rule, Sample, among, distinct, unordered
from kee.constraints.drafting import Draft
from kee.constraints.links import IMPLIED, Kind
from kee.constraints.paper import BETA, draft_as_paper, screen_as_paper
from kee.constraints.queries import ORDER, Source
from kee.constraints.relations import DEFAULT_RECIPE, Recipe
from kee.constraints.screening import Fate, Screening, screen, settle_conflicts
from kee.constraints.tiers import draft_in_tiers
from kee.errors import KeeError
from kee.facts import KNOWN_RELATIONS, is_negative, relation_name
from kee.settings import TrainSettings

CHECK_SHARE = 0.01
MOST_CHECKS = 5000

Pairs = Sequence[tuple[str, str]]


def sample_constraints(
    source: Source,
    words: Sequence[str],
    settings: TrainSettings,
    hold_out: Pairs = (),
    weights: Mapping[str, float] | None = None,
    recipe: Recipe = DEFAULT_RECIPE,
) -> Sample:
    """`words` are commonest first; `weights` multiply those of the relations that they name."""
    random, paper = np.random.default_rng(settings.seed), settings.preset == "paper"
    screening = screen(*source.facts(), words, hold_out)
    factors = _apply_weights(screening, weights or {})
    if paper:
        screen_as_paper(screening)
    else:
        settle_conflicts(screening)
        unweighted = screening.links.where(lambda kind: not recipe.treatment(kind).weight)
        screening.drop(unweighted, Fate.NO_WEIGHT)
    _set_aside_checks(screening, random)
    draft = Draft(source, screening, factors, random)
    if paper:
        draft_as_paper(draft)
    else:
        draft_in_tiers(draft, recipe)
    for index, kb in enumerate(screening.order_kbs):
        weight, margin = (BETA, 0.0) if paper else (1.0, recipe.order_margin)
        a, b, c, d, _ = screening.orders[screening.orders[:, 4] == index].T
        draft.add(a, b, c, d, draft.rule(Rule(ORDER, kb, weight, margin, firm=not paper)))
    pool, checks = draft.pool(), _check_pool(draft)
    a, b, c, d, _ = pool.rows.T
    sides = distinct(np.append(unordered(a, b), unordered(c, d)))
    constrained = sides[
        ~among(distinct(np.concatenate(draft.strangers.drawn)), sides >> 32, sides & 0xFFFFFFFF)
    ]
    links = screening.links
    screening.drop(~among(constrained, links.head, links.tail), Fate.NOT_SAMPLED)
    facts = np.stack([links.head, links.tail, links.kind, screening.fates], axis=1, dtype=np.int32)
    extras: dict[str, Any] = {"constrained_pairs": constrained, "facts": facts}
    if len(screening.orders):
        extras["orders"] = screening.orders
    return Sample(pool, checks, _record(screening, pool), extras, draft.strangers.barred)


def linked_pairs(
    source: Source, hold_out: Pairs = (), weights: Mapping[str, float] | None = None
) -> pa.Table:
    """The pairs that may be drawn together, by name and whatever the vocabulary."""
    screening = screen(*source.facts(), None, hold_out)
    factors = _apply_weights(screening, weights or {})
    settle_conflicts(screening)
    links = screening.usable()
    links, words = links[~links.where(lambda kind: is_negative(kind.relation))], screening.lexicon.words
    return pa.table(
        {
            "head": words.take(links.head),
            "tail": words.take(links.tail),
            "relation": pa.array([kind.relation for kind in links.kinds], pa.string()).take(links.kind),
            "kb": pa.array([kind.kb for kind in links.kinds], pa.string()).take(links.kind),
            "weight": links.weight * links.each(lambda kind: factors.get(kind.relation.lower(), 1.0)),
        }
    )


def _apply_weights(screening: Screening, weights: Mapping[str, float]) -> dict[str, float]:
    present = sorted({kind.relation for kind in screening.links.kinds})
    factors = {relation_name(name).lower(): weight for name, weight in weights.items()}
    for name in weights:
        if relation_name(name).lower() not in map(str.lower, (*present, *KNOWN_RELATIONS, *IMPLIED)):
            raise KeeError(f"There is no relation {name!r} to weigh. The graph has {', '.join(present)}.")
    screening.drop(
        screening.links.where(lambda kind: factors.get(kind.relation.lower()) == 0), Fate.NO_WEIGHT
    )
    return factors


def _set_aside_checks(screening: Screening, random: np.random.Generator) -> None:
    """Keep a few public pairs out of training, under every relation that joins them."""
    links, usable = screening.links, screening.usable()
    public = usable[~among(links[links.where(lambda kind: kind.own)].keys(), usable.head, usable.tail)]
    chosen = public[
        random.choice(len(public), min(int(CHECK_SHARE * len(public)), MOST_CHECKS), replace=False)
    ]
    screening.drop(among(chosen.keys(), links.head, links.tail), Fate.CHECK)


def _check_pool(draft: Draft) -> ConstraintPool:
    """Each pair set aside is closer than its head and an unlinked word."""
    links = draft.screening.links[draft.screening.fates == Fate.CHECK]
    links = links[~links.where(lambda kind: is_negative(kind.relation))]
    strangers = draft.strangers.draw(links.head, np.arange(len(draft.lexicon)))
    rows = np.stack([links.head, links.tail, links.head, strangers, links.kind], axis=1).astype(np.int32)
    rules = tuple(Rule(kind.relation, kind.kb, 0.0, 0.0) for kind in links.kinds)
    return ConstraintPool(draft.random.permutation(rows[strangers >= 0]), rules)


def _record(screening: Screening, pool: ConstraintPool) -> dict[str, Any]:
    kinds: tuple[Kind, ...] = screening.links.kinds
    by_rule: dict[str, dict[str, int]] = {}
    for rule, count in zip(pool.rules, np.bincount(pool.rows[:, 4]).tolist(), strict=True):
        counts = by_rule.setdefault(rule.kb, {})
        counts[rule.name] = counts.get(rule.name, 0) + count
    return {
        "constraints": len(pool),
        "rules": by_rule,
        "kinds": [list(kind) for kind in kinds],
        "not_in_vocabulary": screening.absent.tolist(),
        "order_kbs": screening.order_kbs,
    }
