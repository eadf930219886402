"""`kee constraints` and `kee audit`, and the options by which any command chooses its knowledge."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kee.cli.app import PATH, Function, command, kb_option, model_option
from kee.cli.tables import table
from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_SEED, PRESETS
from kee.workspace import Workspace
from kee.workspace.constraints import DEFAULT_EXAMPLES, ConstraintFile

if TYPE_CHECKING:
    from kee.constraints.audit import Audit, RelationAudit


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
@click.option(
    "--preset",
    type=click.Choice(PRESETS, case_sensitive=False),
    help="Constraint rules: kee's own, or the paper's.  [default: the model's]",
)
@click.option(
    "--encoding", default=DEFAULT_ENCODING, show_default=True, help="Encoding of hold-out and rules files."
)
def constraints(workspace: Workspace, out: Path, **options: Any) -> ConstraintFile:
    """Write the inequalities for a model's vocabulary.

    Each line is `a b c d`, and means that a is closer to b than c is to d.
    """
    return workspace.constraints(out, **options)


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"


def _audit_row(kb: str, relation: str, one: "Audit | RelationAudit") -> tuple[object, ...]:
    counts = one.facts, one.used, sum(one.dropped.values()), sum(one.conflicts.values()), one.violated
    holding = 1 - one.violated / one.used if one.used else None
    return kb, relation, *counts, _share(holding), one.held_out.facts, _share(one.held_out.satisfaction)


def _show_audit(result: "Audit") -> str:
    rows = [_audit_row(one.kb, one.relation, one) for one in result.relations]
    header = (
        "kb",
        "relation",
        "facts",
        "used",
        "dropped",
        "conflict",
        "violated",
        "holding",
        "unseen",
        "inferred",
    )
    reasons = [(reason, count) for reason, count in (result.dropped | result.conflicts).items()]
    examples = [
        (one.kb, one.relation, ", ".join(example.words), example.cosine, example.problem)
        for one in result.relations
        for example in (*one.conflicting, *one.left_out, *one.worst)
    ]
    drift = result.drift
    return "\n\n".join(
        [
            table(header, [*rows, _audit_row("all", "", result)]),
            *([table(("left out because", "facts"), reasons)] if reasons else []),
            *([table(("kb", "relation", "words", "cosine", "problem"), examples)] if examples else []),
            f"Drift of {drift.words:,} unrelated words from {drift.against}: their cosines changed by "
            f"{drift.cosine_change:.3f} on average (correlation {drift.correlation:.3f}), "
            f"and they kept {drift.neighbours_kept:.0%} of their neighbours."
            if drift
            else "Drift is not measured. It needs words outside all facts, and a model to compare --against.",
        ]
    )


@command(_show_audit)
@model_option
@click.option("--against", metavar="MODEL", help="Measure drift from this model, such as a text-only one.")
@click.option(
    "--examples", default=DEFAULT_EXAMPLES, show_default=True, help="Examples to show for each relation."
)
def audit(workspace: Workspace, **options: Any) -> "Audit":
    """Report which facts a model used, dropped and still violates.

    A link holds if its words are closer than 95% of unlinked words are; a negative fact, if they are not.
    Unseen facts were kept out of training; those that hold all the same are inferred.
    """
    return workspace.audit(**options)
