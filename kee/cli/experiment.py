"""`kee experiment`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kee.cli.app import PATH, command
from kee.cli.pipeline import encoding_option
from kee.cli.tables import table
from kee.workspace import Workspace

if TYPE_CHECKING:
    from kee.evaluation.report.grid_files import Experiment


def _show(result: "Experiment") -> str:
    from kee.evaluation.report.grid_tables import SIGNIFICANT, panels

    tables = [panel.table() for panel in panels(result.scores)]
    parts = [f"{one.title}\n{table(one.rows[0], one.rows[1:])}\n{one.caption}" for one in tables]
    contrasts = [contrast.p_holm < SIGNIFICANT for score in result.scores for contrast in score.contrasts]
    if contrasts:
        parts.append(
            f"{sum(contrasts):,} of {len(contrasts):,} differences between knowledge settings "
            f"have p < {SIGNIFICANT} after Holm's correction."
        )
    return "\n\n".join(
        [*parts, *result.notes, f"Tables, differences and plots: {result.out / 'report.html'}"]
    )


def _named_paths(
    ctx: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for value in values:
        name, equals, path = value.partition("=")
        if not (name and equals and path):
            raise click.BadParameter(f"{value!r} is not NAME=PATH.")
        named.setdefault(name, []).append(Path(path))
    return named


@command(_show)
@click.argument("recipe", metavar="paper|FILE.toml")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder of cells and results.")
@click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME=PATH",
    callback=_named_paths,
    help="A file or folder, in place of the recipe's corpora. May be repeated.",
)
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="KB=PATH",
    callback=_named_paths,
    help="The file of a knowledge base. May be repeated.",
)
@click.option("--seeds", type=int, help="Run seeds 1 to this.  [default: the recipe's]")
@click.option("--jobs", default=1, show_default=True, help="Cells to run at once. The numbers stay the same.")
@click.option("--keep-models", is_flag=True, help="Keep the models, in the workspace DIR/work.")
@encoding_option
def experiment(workspace: Workspace, sources: dict[str, list[Path]], **options: Any) -> "Experiment":
    """Train and score a grid of corpora, knowledge, solvers and seeds.

    Finished cells are reused, so the same command goes on after a stop. paper gives the KEE paper's tables.
    """
    return workspace.experiment(sources={kb: paths[-1] for kb, paths in sources.items()}, **options)
