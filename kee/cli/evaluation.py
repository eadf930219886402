"""`kee evaluate` and `kee explain`."""

from typing import TYPE_CHECKING, Any

import click

from kee.cli.app import PATH, Function, command, model_option, settings_options
from kee.cli.summaries import show_explanation, show_result
from kee.files import DEFAULT_ENCODING
from kee.solvers.settings import (
    CAUSAL_SOLVERS,
    DEFAULT_DATASET,
    PRONOUN_SOLVERS,
    READING_SOLVERS,
    SOLVERS,
    SolverSettings,
)
from kee.workspace import Workspace

if TYPE_CHECKING:
    from kee.evaluation.comparison import Result
    from kee.evaluation.explanation import Explanation


def _scoring_options(function: Function) -> Function:
    options = (
        click.option(
            "--solver",
            help=f"The method: {', '.join(SOLVERS)}.  [default: {PRONOUN_SOLVERS[0]}; "
            f"for stories, {READING_SOLVERS[0]}; for COPA, {CAUSAL_SOLVERS[0]}]",
        ),
        click.option(
            "--dataset",
            default=DEFAULT_DATASET,
            show_default=True,
            metavar="NAME|PATH",
            help="The data set: pdp60, wsc273, dpr, winogrande-dev, gap-validation, starter, mcscript-dev, "
            "mcscript-test, copa-dev, simlex, men-dev, men-test, ws353, or a file.",
        ),
        model_option,
        click.option(
            "--against",
            multiple=True,
            metavar="SOLVER|MODEL|SOLVER@MODEL",
            help="Compare with another solver or model. May be repeated.",
        ),
        click.option(
            "--encoding", default=DEFAULT_ENCODING, show_default=True, help="The data set's encoding."
        ),
        settings_options(SolverSettings),
    )
    for option in reversed(options):
        function = option(function)
    return function


@command(show_result)
@_scoring_options
@click.option("--report", type=PATH, metavar="FILE.html", help="Write a page with every item explained.")
@click.option(
    "--causes/--no-causes",
    default=None,
    help="Find each error's cause.  [default: unless --graph is a server]",
)
def evaluate(workspace: Workspace, **options: Any) -> "Result":
    """Score a solver on problems, or the vectors on word pairs."""
    return workspace.evaluate(**options)


@command(show_explanation)
@click.argument("id")
@_scoring_options
def explain(workspace: Workspace, **options: Any) -> "Explanation":
    """Show one item of a data set: its scores, its paths in the graph, and why it went wrong."""
    return workspace.explain(**options)
