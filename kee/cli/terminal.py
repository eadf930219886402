"""Text that comes from stdin, and text that goes to stdout."""

import shutil
import sys
from pathlib import Path

import click

from kee.storage import writing

STDIN = "-"


def saved_stdin() -> Path:
    """As a file, it is decoded and checked as any other is."""
    from tempfile import TemporaryDirectory

    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Nothing is piped to stdin. Give the text itself, or its file.")
    path = Path(click.get_current_context().with_resource(TemporaryDirectory()), "stdin")
    with writing(path), path.open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return path


def show(text: str) -> None:
    """Without `color`, click would take colour codes out of a rewritten text on its way to a file."""
    click.echo(text, color=True)


def one_line(text: str) -> str:
    """A user's text, with nothing in it that a terminal would obey."""
    return " ".join("".join(char if char >= " " else " " for char in click.unstyle(text)).split())
