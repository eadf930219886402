"""`kee mine`."""

from pathlib import Path
from typing import Any

import click

from kee.cli.app import PATH, command, settings_options
from kee.ingest.mining.settings import MineSettings
from kee.workspace import Workspace
from kee.workspace.mining import MineResult


def _show(result: MineResult) -> str:
    return (
        f"Wrote {result.pairs:,} cause-effect pairs to {result.out} in {result.seconds:.1f} s.\n"
        f"Of {result.sentences:,} sentences, {result.parsed:,} held a connective and were parsed, "
        f"and {result.skipped['too long']:,} were skipped as too long.\n"
        f"Next: kee ingest --kb causecom --source {result.out}"
    )


@command(_show)
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@click.option("--out", required=True, type=PATH, help="The table to write: .tsv or .csv, perhaps .gz or .xz.")
@settings_options(MineSettings)
def mine(workspace: Workspace, corpus: tuple[Path, ...], out: Path, **settings: Any) -> MineResult:
    """Find cause-effect pairs in English text. Run it again after a stop, and it resumes."""
    return workspace.mine(corpus, out, **settings)
