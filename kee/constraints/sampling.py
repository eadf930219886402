"""From the graph to one run's constraints. The same graph, vocabulary and seed give the same pool."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import ConstraintPool, Rule, Sample, among, distinct, unordered
from kee.constraints.drafting import Draft
from kee.constraints.links import Kind
from kee.constraints.paper import BETA, draft_as_paper, screen_as_paper
from kee.constraints.queries import ORDER, Source
from kee.constraints.relations import DEFAULT_RECIPE
from kee.constraints.screening import (
    FIRST_CONFLICT,
    Fate,
    Pairs,
    Screening,
    apply_weights,
    screen,
    settle_conflicts,
)
from kee.constraints.tiers import draft_in_tiers
from kee.facts import is_negative
from kee.settings import TrainSettings

CHECK_SHARE = 0.01
MOST_CHECKS = 5000


def sample_constraints(
    source: Source,
    words: Sequence[str],
    settings: TrainSettings,
    hold_out: Pairs = (),
    weights: Mapping[str, float] | None = None,
) -> Sample:
    """`words` are commonest first; `weights` multiply those of the relations that they name."""
    random, paper = np.random.default_rng(settings.seed), settings.preset == "paper"
    screening, recipe = screen(*source.facts(), words, hold_out), DEFAULT_RECIPE
    factors = apply_weights(screening, weights or {})
    if paper:
        screen_as_paper(screening)
    else:
        settle_conflicts(screening)
        unweighted = screening.links.where(lambda kind: not recipe.treatment(kind).weight)
        screening.drop(unweighted, Fate.NO_WEIGHT)
    _set_aside_checks(screening, random)
    draft = Draft(source, screening, factors, random)
    orders = _with_fates(screening.orders, draft)
    if paper:
        draft_as_paper(draft)
    else:
        draft_in_tiers(draft, recipe)
    for index, kb in enumerate(screening.order_kbs):
        weight, margin = (BETA, 0.0) if paper else (1.0, recipe.order_margin)
        a, b, c, d = orders[(orders[:, 4] == index) & (orders[:, 5] == Fate.USED), :4].T
        draft.add(a, b, c, d, draft.rule(Rule(ORDER, kb, weight, margin, firm=not paper)))
    pool, checks = draft.pool(), _check_pool(draft)
    strangers, linked = draft.strangers.verify()
    pool, checks = _without(pool, linked), _without(checks, linked)
    a, b, c, d, _ = pool.rows.T
    sides = distinct(np.append(unordered(a, b), unordered(c, d)))
    constrained = np.setdiff1d(sides, strangers, assume_unique=True)
    links = screening.links
    screening.drop(~among(constrained, links.head, links.tail), Fate.NOT_SAMPLED)
    extras: dict[str, NDArray[Any]] = {
        "constrained_pairs": constrained,
        "facts": screening.facts(),
        "orders": orders,
    }
    return Sample(pool, checks, _record(screening, pool), extras, draft.strangers.barred)


def own_conflicts(sample: Sample) -> int:
    _, _, kind, fate = sample.extras["facts"].T
    own = np.array([Kind(*one).own for one in sample.record["kinds"]], bool)
    return int(np.count_nonzero(own[kind] & (fate >= FIRST_CONFLICT)))


def _with_fates(orders: NDArray[np.int32], draft: Draft) -> NDArray[np.int32]:
    """Adds a sixth column. The pairs of those that are used may no longer be drawn as strangers."""
    a, b, c, d, _ = orders.T
    fates = np.select(
        [
            (a | b | c | d) < 0,
            (a == b) | (c == d) | (unordered(a, b) == unordered(c, d)),
            among(draft.unusable, a, b) | among(draft.unusable, c, d),
        ],
        [Fate.NOT_IN_VOCABULARY, Fate.SAME_WORD_AT_BOTH_ENDS, Fate.HELD_OUT],
        Fate.USED,
    )
    draft.strangers.bar(np.append(unordered(a, b), unordered(c, d))[np.tile(fates == Fate.USED, 2)])
    return np.column_stack([orders, fates.astype(np.int32)])


def _set_aside_checks(screening: Screening, random: np.random.Generator) -> None:
    """Keep a few public pairs out of training, under every relation that joins them."""
    links, usable = screening.links, screening.usable()
    a, b, c, d, _ = screening.orders.T
    own = [links[links.where(lambda kind: kind.own)].keys(), unordered(a, b), unordered(c, d)]
    public = usable[~among(np.sort(np.concatenate(own)), usable.head, usable.tail)]
    chosen = public[
        random.choice(len(public), min(int(CHECK_SHARE * len(public)), MOST_CHECKS), replace=False)
    ]
    screening.drop(among(chosen.keys(), links.head, links.tail), Fate.SET_ASIDE)


def _check_pool(draft: Draft) -> ConstraintPool:
    """Each pair set aside is closer than its head and an unlinked word."""
    links = draft.screening.links[draft.screening.fates == Fate.SET_ASIDE]
    links = links[~links.where(lambda kind: is_negative(kind.relation))]
    strangers = draft.strangers.draw(links.head, np.arange(len(draft.lexicon)))
    rows = np.stack([links.head, links.tail, links.head, strangers, links.kind], axis=1).astype(np.int32)
    rules = tuple(Rule(kind.relation, kind.kb, 0.0, 0.0) for kind in links.kinds)
    return ConstraintPool(draft.random.permutation(rows[strangers >= 0]), rules)


def _without(pool: ConstraintPool, keys: NDArray[np.int64]) -> ConstraintPool:
    a, b, c, d, _ = pool.rows.T
    return ConstraintPool(pool.rows[~among(keys, a, b) & ~among(keys, c, d)], pool.rules)


def _record(screening: Screening, pool: ConstraintPool) -> dict[str, Any]:
    by_rule: dict[str, dict[str, int]] = {}
    for rule, count in zip(
        pool.rules, np.bincount(pool.rows[:, 4], minlength=len(pool.rules)).tolist(), strict=True
    ):
        counts = by_rule.setdefault(rule.kb, {})
        counts[rule.name] = counts.get(rule.name, 0) + count
    return {
        "constraints": len(pool),
        "rules": by_rule,
        **screening.record(),
    }
