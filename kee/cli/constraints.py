"""`kee constraints` and `kee audit`, and the options by which any command chooses its knowledge."""

from pathlib import Path
from typing import Any

import click

from kee.cli.app import PATH, Function, command, kb_option, model_option
from kee.cli.tables import table
from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_SEED, PRESETS
from kee.workspace import Workspace
from kee.workspace.constraints import ConstraintFile


def _weights(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    weights = {}
    for text in given:
        relation, _, number = text.rpartition("=")
        try:
            weights[relation.strip()] = float(number if relation else "")
        except ValueError:
            raise click.BadParameter(f"{text!r} is not of the form RelatedTo=0.5.") from None
    return weights


def knowledge_options(function: Function) -> Function:
    """Hands the function kb, hold_out, rules and weights: the fields of `Knowledge`."""
    for decorate in (
        click.option(
            "--weight",
            "weights",
            multiple=True,
            metavar="RELATION=X",
            callback=_weights,
            help="Multiply a relation's weight; 0 leaves it out. May be repeated.",
        ),
        click.option(
            "--rules", multiple=True, type=PATH, help="A .cypher file of your own. May be repeated."
        ),
        click.option(
            "--hold-out",
            multiple=True,
            type=PATH,
            help="Word pairs that no constraint may use. May be repeated.",
        ),
        kb_option,
    ):
        function = decorate(function)
    return function


def _show_file(result: ConstraintFile) -> str:
    rows = [(kb, rule, count) for kb, counts in result.rules.items() for rule, count in counts.items()]
    counts = table(("kb", "rule", "constraints"), rows) + "\n" if rows else ""
    return f"{counts}Wrote {result.constraints:,} constraints to {result.out}"


@command(_show_file)
@click.option("--out", type=PATH, required=True, help="The file to write.")
@knowledge_options
@model_option
@click.option("--seed", default=DEFAULT_SEED, show_default=True, help="Seed of the sampling.")
@click.option("--preset", type=click.Choice(PRESETS, case_sensitive=False), help="[default: the model's own]")
@click.option("--encoding", default=DEFAULT_ENCODING, show_default=True, help="Of hold-out and rules files.")
def constraints(workspace: Workspace, out: Path, **options: Any) -> ConstraintFile:
    """Write the inequalities for a model's vocabulary.

    Each line is `a b c d`, and means that a is closer to b than c is to d.
    """
    return workspace.constraints(out, **options)
