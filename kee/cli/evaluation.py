"""`kee evaluate`."""

from typing import TYPE_CHECKING, Any

import click

from kee.cli.app import command, model_option, settings_options
from kee.cli.tables import table
from kee.files import DEFAULT_ENCODING
from kee.solvers.settings import (
    CHOICE_SOLVERS,
    DEFAULT_DATASET,
    PRONOUN_SOLVERS,
    SolverSettings,
)
from kee.workspace import Workspace

if TYPE_CHECKING:
    from kee.evaluation.accuracy import Evaluation
    from kee.evaluation.similarity import SimilarityEvaluation
    from kee.evaluation.statistics import Interval


def _show_evaluation(result: "Evaluation | SimilarityEvaluation") -> str:
    from kee.evaluation.accuracy import Evaluation

    return _show_accuracy(result) if isinstance(result, Evaluation) else _show_similarity(result)


def _show_accuracy(result: "Evaluation") -> str:
    rows = [
        (i.id, i.prediction, i.answer, "yes" if i.correct else "no", i.confidence, "; ".join(i.flags))
        for i in result.items
    ]
    low, high = result.interval
    lines = [
        table(("id", "prediction", "answer", "right", "confidence", "flags"), rows),
        "",
        f"{result.solver} on {result.dataset}: {result.correct:,} of {result.total:,} right, "
        f"{result.accuracy:.1%} (95% interval {low:.1%} to {high:.1%})",
        "Baselines: " + ", ".join(f"{k.replace('_', ' ')} {v:.1%}" for k, v in result.baselines.items()),
    ]
    if result.flagged:
        lines.append(f"Flagged: {result.flagged:,}. Unanswered, and counted as wrong: {result.unanswered:,}.")
    return "\n".join(lines)


def _show_similarity(result: "SimilarityEvaluation") -> str:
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


@command(_show_evaluation)
@click.option(
    "--solver",
    help=f"{', '.join(PRONOUN_SOLVERS + CHOICE_SOLVERS)}.  "
    f"[default: {PRONOUN_SOLVERS[0]}; for COPA, {CHOICE_SOLVERS[0]}]",
)
@click.option(
    "--dataset",
    default=DEFAULT_DATASET,
    show_default=True,
    metavar="NAME|PATH",
    help="pdp60, wsc273, starter, copa-dev, simlex, men-dev, men-test, ws353, or a file.",
)
@model_option
@click.option("--encoding", default=DEFAULT_ENCODING, show_default=True, help="The data set's encoding.")
@settings_options(SolverSettings)
def evaluate(workspace: Workspace, **options: Any) -> "Evaluation | SimilarityEvaluation":
    """Score a solver on problems, or the vectors on word pairs."""
    return workspace.evaluate(**options)
