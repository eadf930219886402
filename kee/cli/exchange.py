"""`kee export` and `kee retrofit`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from kee.cli.app import PATH, command, model_option, settings_options
from kee.cli.constraints import knowledge_options
from kee.embeddings.retrofit_settings import RetrofitSettings
from kee.workspace import Workspace
from kee.workspace.exchange import EXPORT_FORMATS, ExportResult, RetrofitResult


def _show_export(result: ExportResult) -> str:
    return f"Wrote {result.words:,} vectors of {result.dim} dimensions to {result.out or 'the graph'}"


@command(_show_export)
@click.option(
    "--out", type=PATH, help="The file (.gz, .bz2, .xz or .zst compresses it), or the projector's folder."
)
@click.option(
    "--format",
    type=click.Choice(EXPORT_FORMATS, case_sensitive=False),
    default=EXPORT_FORMATS[0],
    show_default=True,
    help="graph puts the vectors on Neo4j's Word nodes.",
)
@model_option
def export(workspace: Workspace, out: Path | None, format: str, model: str) -> ExportResult:
    """Write a model's vectors for other tools."""
    return workspace.export(out, format, model=model)


def _show_retrofit(result: RetrofitResult) -> str:
    return "\n".join(
        [
            f"Stored {result.vocabulary:,} vectors of {result.dim} dimensions as the model {result.model!r}",
            *(
                [f"{result.linked_pairs:>12,} linked pairs used (--method {result.method})"]
                if result.method
                else []
            ),
            *([f"{result.added:>12,} words added"] if result.added else []),
            *(f"{count:>12,} rows skipped: {reason}" for reason, count in result.skipped.items()),
        ]
    )


@command(_show_retrofit)
@click.argument("vectors", nargs=-1, required=True)
@knowledge_options
@model_option
@click.option("--add-words", type=PATH, help="A text whose unknown words get vectors, from their prefixes.")
@settings_options(RetrofitSettings)
def retrofit(workspace: Workspace, vectors: tuple[str, ...], **options: Any) -> RetrofitResult:
    """Put knowledge into existing vectors, and store them as a model.

    VECTORS is a word2vec, GloVe, fastText .vec or Numberbatch file, or a spaCy model. --method numberbatch
    merges several. With --kb none they are stored unchanged.
    """
    settings = RetrofitSettings(**{entry.name: options.pop(entry.name) for entry in fields(RetrofitSettings)})
    return workspace.retrofit(vectors, settings=settings, **options)
