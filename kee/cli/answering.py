"""`kee answer`."""

from pathlib import Path
from typing import Any

import click

from kee.cli.app import command, device_option, model_option, settings_options, solver_option
from kee.cli.terminal import STDIN, names_a_file, one_line, saved_stdin
from kee.files import DEFAULT_ENCODING
from kee.solvers.settings import READING_SOLVERS, BackboneSettings
from kee.workspace import Workspace
from kee.workspace.answering import Answer


def _show(result: Answer) -> str:
    chosen = "No answer" if result.text is None else f"{one_line(result.text)} ({result.confidence:.0%})"
    lines = [chosen + "".join(f"  [{flag}]" for flag in result.flags)]
    for index, (choice, score) in enumerate(zip(result.choices, result.scores, strict=True)):
        lines.append(f"  {'>' if index == result.answer else ' '} {score:4.0%}  {one_line(choice)}")
    if result.evidence:
        lines.append(f"{result.solver} leaned on:")
    for each in result.evidence:
        about = "" if each.choice == result.answer else f" (for {one_line(result.choices[each.choice])})"
        lines.append(f"  {each.weight:+.2f}  {each.source}: {one_line(each.text)}{about}")
    if result.related:
        lines.append("Related, but not shown to have moved the answer:")
    return "\n".join([*lines, *(f"  {each.source}: {one_line(each.text)}" for each in result.related)])


@command(_show)
@click.option("--story", required=True, metavar="TEXT|FILE|-", help="The story, its file, or - for stdin.")
@click.option("--question", required=True, help="The question on the story.")
@click.option("--choice", "choices", multiple=True, help="A possible answer. Give two or more.")
@solver_option(READING_SOLVERS, READING_SOLVERS[0])
@model_option
@click.option("--brief", is_flag=True, help="Skip the search for evidence, which reads the story again.")
@click.option(
    "--encoding", default=DEFAULT_ENCODING, show_default=True, help="Encoding of the story's file or stdin."
)
@device_option
@settings_options(BackboneSettings)
def answer(workspace: Workspace, story: str, **options: Any) -> Answer:
    """Answer a multiple-choice question on a story, and show what the answer leaned on."""
    if story == STDIN:
        return workspace.answer(saved_stdin(), **options)
    return workspace.answer(Path(story) if names_a_file(story) else story, **options)
