"""`kee fit`."""

from operator import methodcaller
from typing import Any

import click

from kee.cli.app import command, model_option, options_by_kind
from kee.solvers.settings import DEFAULT_DEVICE, FITTED_SOLVERS
from kee.workspace import Workspace
from kee.workspace.fitting import FIT_SETTINGS, Fitted


@command(methodcaller("summary"))
@click.option("--solver", default=FITTED_SOLVERS[0], show_default=True, help=", ".join(FITTED_SOLVERS))
@click.option(
    "--dataset",
    multiple=True,
    metavar="NAME|PATH",
    help="litbank, dpr-train, winogrande, gap, mcscript, or a file. May be repeated.  "
    "[default: for nkam the model's corpus, for lm winogrande, for readers mcscript]",
)
@model_option
@click.option("--device", default=DEFAULT_DEVICE, show_default=True, help="auto, cpu, cuda, cuda:1, mps...")
@options_by_kind(FIT_SETTINGS)
def fit(workspace: Workspace, **options: Any) -> Fitted:
    """Fit a solver, and store it beside a model."""
    return workspace.fit(**{name: value for name, value in options.items() if value is not None})
