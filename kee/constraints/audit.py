"""What a model's vectors obey, from the account of facts that was stored with them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kee.constraint_pool import Rows, adjacency, cosines
from kee.constraints.drift import Drift, measure_drift
from kee.constraints.links import Kind, Mask
from kee.constraints.queries import ORDER
from kee.constraints.screening import FIRST_CONFLICT, Fate
from kee.facts import is_negative
from kee.vectors import Floats, Vectors, unit_rows

NEAR = 0.95
"""Two words are near if the second is closer to the first than this share of unlinked words are."""
PANEL = 400
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Example:
    words: tuple[str, ...]
    cosine: float | None
    """Of the first two words, if the model has both."""
    problem: str


@dataclass(frozen=True)
class HeldOut:
    """Facts that training never saw: those set aside at random, and those named by --hold-out."""

    facts: int
    satisfied: int
    satisfaction: float | None

    @classmethod
    def of(cls, facts: int, satisfied: int) -> "HeldOut":
        return cls(facts, satisfied, satisfied / facts if facts else None)


@dataclass(frozen=True)
class RelationAudit:
    """facts = used + the counts in `dropped` and `conflicts`."""

    kb: str
    relation: str
    facts: int
    used: int
    dropped: dict[str, int]
    conflicts: dict[str, int]
    violated: int
    """Of those used."""
    held_out: HeldOut
    worst: list[Example]
    conflicting: list[Example]
    left_out: list[Example]
    """Of the user's own facts among those dropped."""


@dataclass(frozen=True)
class Audit:
    model: str
    relations: list[RelationAudit]
    facts: int
    used: int
    dropped: dict[str, int]
    conflicts: dict[str, int]
    violated: int
    satisfaction: float | None
    held_out: HeldOut
    drift: Drift | None
    """None where there is nothing to compare with, or too few words are outside all facts."""


def audit_vectors(vectors: Vectors, model: str, examples: int, against: tuple[str, Vectors] | None) -> Audit:
    relations = [*_audit_facts(vectors, examples), *_audit_orders(vectors, examples)]
    used, violated = sum(one.used for one in relations), sum(one.violated for one in relations)
    return Audit(
        model,
        relations,
        facts=sum(one.facts for one in relations),
        used=used,
        dropped=dict(sum((Counter(one.dropped) for one in relations), Counter[str]())),
        conflicts=dict(sum((Counter(one.conflicts) for one in relations), Counter[str]())),
        violated=violated,
        satisfaction=1 - violated / used if used else None,
        held_out=HeldOut.of(
            sum(one.held_out.facts for one in relations), sum(one.held_out.satisfied for one in relations)
        ),
        drift=measure_drift(vectors, against),
    )


def _audit_facts(vectors: Vectors, examples: int) -> list[RelationAudit]:
    record, facts = vectors.record["knowledge"], vectors.extras["facts"]
    kinds = [Kind(*kind) for kind in record["kinds"]]
    head, tail, kind, fate = facts.T
    cosine = cosines(vectors.matrix, head, tail)
    apart = np.array([is_negative(one.relation) for one in kinds], bool)[kind]
    shortfall = np.where(apart, -1, 1) * (_nearness(vectors.matrix, head, tail)[head] - cosine)
    unseen = np.isin(fate, (Fate.SET_ASIDE, Fate.HELD_OUT))

    def example(row: int, problem: str) -> Example:
        return Example((vectors.words[head[row]], vectors.words[tail[row]]), float(cosine[row]), problem)

    audits = []
    by_kind = np.split(np.argsort(kind, kind="stable"), np.cumsum(np.bincount(kind, minlength=len(kinds))))
    absent_examples = record.get("absent_examples", [[]] * len(kinds))  # models before 0.3.0 have none
    for one_kind, rows, absent, pairs in zip(
        kinds, by_kind, record["not_in_vocabulary"], absent_examples, strict=False
    ):
        fates = np.bincount(fate[rows], minlength=len(Fate)).tolist()
        fates[Fate.NOT_IN_VOCABULARY] += absent
        violated = _worst_first(rows, fate[rows] == Fate.USED, shortfall)
        conflicting = rows[fate[rows] >= FIRST_CONFLICT]
        dropped = rows[(fate[rows] > Fate.USED) & (fate[rows] < FIRST_CONFLICT) & one_kind.own]
        left_out = [_absent(vectors, pair) for pair in pairs[:examples]]
        left_out += [example(row, Fate(fate[row]).reason) for row in dropped[:examples]]
        audits.append(
            RelationAudit(
                *one_kind,
                facts=sum(fates),
                used=fates[Fate.USED],
                dropped=_reasons({one: fates[one] for one in Fate if Fate.USED < one < FIRST_CONFLICT}),
                conflicts=_reasons({one: fates[one] for one in Fate if one >= FIRST_CONFLICT}),
                violated=len(violated),
                held_out=HeldOut.of(int(unseen[rows].sum()), int((shortfall[rows[unseen[rows]]] <= 0).sum())),
                worst=[example(row, "too near" if apart[row] else "too far") for row in violated[:examples]],
                conflicting=[example(row, Fate(fate[row]).reason) for row in conflicting[:examples]],
                left_out=left_out[:examples],
            )
        )
    return audits


def _absent(vectors: Vectors, pair: Sequence[str]) -> Example:
    unknown = [word for word in pair if vectors.find(word) is None]
    return Example(tuple(pair), None, f"{Fate.NOT_IN_VOCABULARY.reason}: {', '.join(unknown or pair)}")


def _audit_orders(vectors: Vectors, examples: int) -> list[RelationAudit]:
    """The inequalities that rules files gave whole."""
    audits = []
    for index, kb in enumerate(vectors.record["knowledge"]["order_kbs"]):
        orders = vectors.extras["orders"]
        a, b, c, d, _, fate = orders[orders[:, 4] == index].T
        cosine = cosines(vectors.matrix, a, b)
        shortfall = cosines(vectors.matrix, c, d) - cosine
        violated = _worst_first(np.arange(len(a)), fate == Fate.USED, shortfall)
        worst = [
            Example(
                tuple(vectors.words[end[row]] for end in (a, b, c, d)), float(cosine[row]), "out of order"
            )
            for row in violated[:examples]
        ]
        fates = Counter(map(Fate, fate.tolist()))
        used, held_out = fates.pop(Fate.USED, 0), shortfall[fate == Fate.HELD_OUT] <= 0
        unseen = HeldOut.of(len(held_out), int(held_out.sum()))
        audits.append(
            RelationAudit(kb, ORDER, len(a), used, _reasons(fates), {}, len(violated), unseen, worst, [], [])
        )
    return audits


def _worst_first(rows: Rows, used: Mask, shortfall: Floats) -> Rows:
    rows = rows[used & (shortfall[rows] > 0)]
    return rows[np.argsort(-shortfall[rows], kind="stable")]


def _reasons(counts: Mapping[Fate, int]) -> dict[str, int]:
    return {fate.reason: count for fate, count in counts.items() if count}


def _nearness(matrix: Floats, head: Rows, tail: Rows) -> NDArray[np.float32]:
    """For each head, the cosine from which a word is near it, by a panel spread over the vocabulary."""
    size = len(matrix)
    panel = np.unique(np.linspace(0, size - 1, PANEL).astype(int))
    linked, panel_units = adjacency(head, tail, size)[:, panel], unit_rows(matrix[panel])
    thresholds, heads = np.zeros(size, np.float32), np.flatnonzero(np.bincount(head))
    for start in range(0, len(heads), _BLOCK_ROWS):
        words = heads[start : start + _BLOCK_ROWS]
        barred = linked[words].toarray()
        ordered = np.sort(np.where(barred, 2, unit_rows(matrix[words]) @ panel_units.T), axis=1)
        strangers = (~barred).sum(axis=1)
        place = np.maximum(np.ceil(NEAR * strangers).astype(int) - 1, 0)
        thresholds[words] = np.where(strangers, ordered[np.arange(len(words)), place], 0)
    return thresholds
