"""Text that comes from stdin, and text that goes to stdout."""

import os
import re
import shutil
import sys
from pathlib import Path

import click

from kee.storage import writing

STDIN = "-"
_ENDING = r"\w\.(?:txt|text|md|jsonl?|docx?|pdf|rtf)(?:\.\w+)?"
_FILE_NAME = re.compile(rf"(?i)\S*{_ENDING}|\S*[/\\](?:\S*|.*{_ENDING})")


def names_a_file(text: str) -> bool:
    """Whether an argument that may be a text is rather a path, mistyped or not."""
    # Unlike Path.exists, this takes a text that is too long for a file's name.
    return os.path.exists(text) or (len(text) < 1000 and _FILE_NAME.fullmatch(text) is not None)  # noqa: PTH110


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
