"""`kee fit`."""

from operator import methodcaller
from typing import Any

import click

from kee.cli.app import command, device_option, model_option, options_by_kind, solver_option
from kee.solvers.settings import FITTED_SOLVERS
from kee.workspace import Workspace
from kee.workspace.fitting import FIT_SETTINGS, Fitted


@command(methodcaller("summary"))
@solver_option(FITTED_SOLVERS, FITTED_SOLVERS[0])
@click.option(
    "--dataset",
    multiple=True,
    metavar="NAME|PATH",
    help="The data set: litbank, dpr-train, winogrande, gap, mcscript, or a file. May be repeated.  "
    "[default: for nkam the model's corpus, for lm winogrande, for readers mcscript]",
)
@model_option
@device_option
@options_by_kind(FIT_SETTINGS)
def fit(workspace: Workspace, **options: Any) -> Fitted:
    """Fit a solver, and store it beside a model."""
    return workspace.fit(**{name: value for name, value in options.items() if value is not None})
