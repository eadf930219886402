"""`kee train` and `kee similar`."""

import os
from pathlib import Path
from typing import Any

import click

from kee.cli.app import PATH, command, model_option, settings_options
from kee.cli.constraints import knowledge_options
from kee.cli.tables import table
from kee.settings import TrainSettings
from kee.workspace import Workspace
from kee.workspace.training import DEFAULT_NEIGHBOURS, Cosine, Neighbours, Training


def _show_training(result: Training) -> str:
    return (
        f"Trained {result.model!r}: {result.vocabulary:,} vectors from {result.tokens:,} words and "
        f"{result.constraints:,} constraints, in {result.train_seconds:.1f} s "
        f"({result.words_per_second / 1e6:.1f}M words a second)."
    )


@command(_show_training)
@click.argument("corpus", nargs=-1, required=True, type=PATH)
@knowledge_options
@model_option
@settings_options(TrainSettings)
@click.option("--resume", is_flag=True, help="Go on from where the same command was stopped.")
def train(workspace: Workspace, corpus: tuple[Path, ...], **options: Any) -> Training | None:
    """Train word vectors on text and knowledge.

    CORPUS is text with a sentence or a paragraph on each line, a folder of such files, or a Wikipedia
    XML dump; any may be compressed.
    """
    result = workspace.train(corpus, **options)
    # Under torchrun only the first process prints, so that --json stays one document.
    return result if result.processes == 1 or os.environ["RANK"] == "0" else None


def _show_similar(result: Neighbours | Cosine) -> str:
    if isinstance(result, Cosine):
        return f"{result.cosine:.3f}"
    return table(("word", "cosine"), [(near.word, near.cosine) for near in result.neighbours])


@command(_show_similar)
@click.argument("word")
@click.argument("other", required=False)
@click.option("--top", default=DEFAULT_NEIGHBOURS, show_default=True, help="How many neighbours.")
@model_option
def similar(workspace: Workspace, word: str, other: str | None, **options: Any) -> Neighbours | Cosine:
    """Show a word's nearest neighbours, or the cosine of two words."""
    return workspace.similar(word, other, **options)
