"""`kee fit`."""

from typing import TYPE_CHECKING, Any

import click

from kee.cli.app import command, model_option, settings_options
from kee.solvers.settings import (
    DEFAULT_DEVICE,
    FITTED_SOLVERS,
    FitSettings,
)
from kee.workspace import Workspace
from kee.workspace.nkam import FitResult

if TYPE_CHECKING:
    pass


def _show_fit(result: FitResult) -> str:
    held_out = "" if result.held_out_loss is None else f", held-out loss {result.held_out_loss:.3f}"
    return (
        f"Fitted {result.solver} for the model {result.model!r} on {result.pairs:,} pairs "
        f"from {result.dataset or 'its corpus'}, in {result.seconds:.1f} s on {result.device}.\n"
        f"Kept pass {result.epochs}{held_out}. The model knows {result.known_words:.0%} of the words."
    )


@command(_show_fit)
@click.option("--solver", default=FITTED_SOLVERS[0], show_default=True, help=" or ".join(FITTED_SOLVERS))
@click.option(
    "--dataset",
    metavar="NAME|PATH",
    help="litbank; a CoNLL file, folder or archive; or JSON Lines.  [default: the model's corpus]",
)
@model_option
@click.option("--device", default=DEFAULT_DEVICE, show_default=True, help="auto, cpu, cuda, cuda:1, mps...")
@settings_options(FitSettings)
def fit(workspace: Workspace, **options: Any) -> FitResult:
    """Fit a solver to a model's vectors."""
    return workspace.fit(**options)
