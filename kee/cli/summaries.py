"""Evaluations and explanations, worded for the terminal."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from kee.cli.tables import table

if TYPE_CHECKING:
    from kee.evaluation.accuracy import Evaluation
    from kee.evaluation.breakdowns import Rate
    from kee.evaluation.comparison import Result
    from kee.evaluation.explanation import Answer, Explanation
    from kee.evaluation.similarity import SimilarityEvaluation
    from kee.evaluation.statistics import Interval

MOST_ROWS = 20
"""A set of more items than this is summed up instead."""
_MOST_NAMED = 5
_WIDTH = 100


def show_result(result: "Result") -> str:
    from kee.evaluation.accuracy import Evaluation

    parts = [*_accuracy(result)] if isinstance(result, Evaluation) else [_similarity(result)]
    parts += [_causes(result), *_comparisons(result), _wrapped(*(f"Note: {note}" for note in result.notes))]
    parts.append(f"Report: {result.report}" if result.report else "")
    return "\n\n".join(filter(None, parts))


def _wrapped(*lines: str) -> str:
    return "\n".join(textwrap.fill(line, _WIDTH, subsequent_indent="  ") for line in lines)


def _rate(rate: "Rate | Evaluation") -> str:
    low, high = rate.interval
    return f"{rate.accuracy:.1%} (95% interval {low:.1%} to {high:.1%})"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (", ..." if len(names) > _MOST_NAMED else "")


def _accuracy(result: "Evaluation") -> Iterator[str]:
    if result.total <= MOST_ROWS:
        rows = [
            (
                i.id,
                i.prediction,
                i.answer,
                "yes" if i.correct else "no",
                i.confidence,
                i.cause,
                "; ".join(i.flags),
            )
            for i in result.items
        ]
        yield table(("id", "prediction", "answer", "right", "confidence", "cause", "flags"), rows)
    yield "\n".join(_headline(result))
    if result.total > MOST_ROWS:
        bins, title = (
            (result.by_margin, "margin") if result.by_margin else (result.by_confidence, "confidence")
        )
        yield _sideways(title, {f"{one.low:g}-{one.high:g}".replace("0.", "."): one for one in bins})
        yield _sideways("kind", result.by_kind) if len(result.by_kind) > 1 else ""
        yield _scenarios(result.by_scenario)


def _headline(result: "Evaluation") -> Iterator[str]:
    right = f"{result.correct:,} of {result.total:,} right"
    yield f"{result.solver} on {result.dataset}: {right}, {_rate(result)}"
    yield "Baselines: " + ", ".join(f"{k.replace('_', ' ')} {v:.1%}" for k, v in result.baselines.items())
    if twins := result.twins:
        both = f"{twins.correct:,} of {twins.total:,}"
        yield f"Both twins right: {both}, {_rate(twins)}; chance {twins.chance:.1%}"
    if f1 := result.f1:
        genders = (
            f" (masculine {f1.masculine:.1%}, feminine {f1.feminine:.1%}, bias {f1.bias:.2f})"
            if f1.bias
            else ""
        )
        yield f"F1: {f1.f1:.1%}{genders}"
    if result.flagged:
        flagged = _some([item.id for item in result.items if item.flags])
        counted = "" if result.f1 else ", and counted as wrong"
        yield f"Flagged: {result.flagged:,} ({flagged}). Unanswered{counted}: {result.unanswered:,}."


def _sideways(title: str, groups: Mapping[str, "Rate"]) -> str:
    """A column for each group, so that ten take three lines."""
    shown = dict(list(groups.items())[:10])
    rows = [
        ("items", *(rate.total for rate in shown.values())),
        ("right", *(f"{rate.accuracy:.1%}" for rate in shown.values())),
    ]
    return table((title, *shown), rows) if shown else ""


def _scenarios(groups: Mapping[str, "Rate"]) -> str:
    if len(groups) < 2:
        return ""
    ranked = sorted(groups.items(), key=lambda group: (group[1].interval[1], group[0]))
    worst = ", ".join(f"{name} ({rate.correct} of {rate.total})" for name, rate in ranked[:3])
    return _wrapped(f"Hardest of {len(groups):,} scenarios: {worst}")


def _similarity(result: "SimilarityEvaluation") -> str:
    def worded(value: float | None, interval: "Interval | None") -> str:
        if value is None or interval is None:
            return "too few pairs to score"
        return f"Spearman {value:.3f} (95% interval {interval[0]:.3f} to {interval[1]:.3f})"

    without = f" Without them: {worded(result.spearman_unconstrained, result.interval_unconstrained)}"
    return (
        f"{result.dataset}: {worded(result.spearman, result.interval)}\n"
        f"Coverage: {result.covered:,} of {result.total:,} pairs, {result.coverage:.1%}\n"
        f"In the model's constraints: {result.in_constraints:,} pairs."
    ) + (without if result.in_constraints else "")


def _causes(result: "Result") -> str:
    if result.causes is None:
        return ""
    rows = [
        (cause, count, _some([item.id for item in result.items if item.cause == cause]))
        for cause, count in result.causes.items()
    ]
    hint = "`kee explain ID` shows one item, and --report FILE.html all of them."
    return f"{table(('cause', 'errors', 'ids'), rows)}\n{hint}" if any(result.causes.values()) else ""


def _comparisons(result: "Result") -> Iterator[str]:
    for other in result.comparisons:
        form = ".1%" if other.solver else ".3f"
        low, high = (format(end, f"+{form}") for end in other.interval)
        name = f"{other.solver}@{other.model}" if other.solver else other.model
        flips = (
            f"{word} {len(ids):,}" + (f" ({_some(ids)})" if ids else "")
            for word, ids in (("Gained", other.gained), ("lost", other.lost))
        )
        yield (
            f"Against {name}, at {other.score:{form}}: {other.difference:+{form}} "
            f"(95% interval {low} to {high}), p = {other.p_value:.2g}\n{', '.join(flips)}."
        )


def show_explanation(item: "Explanation") -> str:
    from kee.evaluation.accuracy import Item

    text = item.text
    for mark in reversed([mark for mark in item.marks if mark.role == "pronoun"]):
        text = f"{text[: mark.start]}[{text[mark.start : mark.end]}]{text[mark.end :]}"
    first = item.answers[0].item
    parts = [_wrapped(f"{item.id}: {text}", *filter(None, [item.question]))]
    parts.append(_choices(item) if isinstance(first, Item) else _cosines(item.answers))
    lines = [f"Cause: {item.cause}. {item.reason}" if item.cause else "It is right."]
    if isinstance(first, Item):
        lines.append(f"Deciding words: {', '.join(item.cues) or 'none found'}")
        lines += [f"Flag: {flag}" for flag in first.flags]
    lines += [f"Not in the model: {', '.join(item.unknown)}"] if item.unknown else []
    parts.append(_wrapped(*lines))
    if isinstance(first, Item) and first.evidence:
        cited = [(one.weight, item.choices[one.choice], one.source, one.text) for one in first.evidence]
        parts.append(table(("weight", "for", "source", "evidence"), cited))
    paths = [
        (link.word, "direct" if link.direct else "indirect", link.cosine, str(link.path))
        for link in item.links
    ]
    parts.append(table(("to", "link", "cosine", "path"), paths) if paths else "No path joins these words.")
    parts.append(f"For Neo4j Browser or `kee query`:\n{item.cypher}" if item.cypher else "")
    return "\n\n".join(filter(None, parts))


def _choices(explained: "Explanation") -> str:
    from kee.evaluation.accuracy import Item

    items = {f"{a.solver}@{a.model}": a.item for a in explained.answers if isinstance(a.item, Item)}
    rows = [
        (
            choice,
            "right" if number == next(iter(items.values())).answer else "",
            *(
                f"{item.scores[number]:.3f}" + " chosen" * (item.prediction == number)
                for item in items.values()
            ),
        )
        for number, choice in enumerate(explained.choices)
    ]
    return table(("choice", "", *items), rows)


def _cosines(answers: Sequence["Answer"]) -> str:
    from kee.evaluation.similarity import ScoredPair

    pairs = {answer.model: answer.item for answer in answers if isinstance(answer.item, ScoredPair)}
    people = next(iter(pairs.values()))
    rows = [(model, pair.cosine, pair.cosine_rank) for model, pair in pairs.items()]
    return table(("by", "score", "rank, 0 to 1"), [("people", people.score, people.score_rank), *rows])
