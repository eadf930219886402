"""`kee resolve`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from kee.cli.app import PATH, as_json, command, model_option, settings_options, solver_option
from kee.cli.terminal import STDIN, names_a_file, one_line, saved_stdin, show
from kee.resolution.results import Pronoun, Resolution
from kee.resolution.settings import DEFAULT_RESOLVER, ResolveSettings
from kee.solvers.settings import PRONOUN_SOLVERS
from kee.workspace import Workspace

_BEFORE, _AFTER = 60, 30
_WORTH_SHOWING = 0.05


def _show(result: Resolution) -> str:
    if result.rewritten is not None:
        return result.rewritten.removesuffix("\n")
    lines = [line for pronoun in result.pronouns for line in _show_pronoun(pronoun, result.text)]
    resolved = sum(pronoun.antecedent is not None for pronoun in result.pronouns)
    total = f"{result.solver} resolved {resolved:,} of {len(result.pronouns):,}."
    skipped = f' Skipped as a dummy "it": {len(result.skipped):,}.' if result.skipped else ""
    return "\n".join(
        [*lines, (total if result.pronouns else "No third-person pronoun to resolve.") + skipped]
    )


def _show_pronoun(pronoun: Pronoun, text: str) -> Iterator[str]:
    start, end = max(pronoun.start - _BEFORE, 0), pronoun.end + _AFTER
    context = f"{text[start : pronoun.start]}[{pronoun.text}]{text[pronoun.end : end]}"
    yield "..." * (start > 0) + one_line(context) + "..." * (end < len(text.rstrip()))
    answer = f"{one_line(pronoun.antecedent.text)} {pronoun.confidence:.0%}" if pronoun.antecedent else "?"
    others = [
        f"{one_line(one.text)} {one.probability:.0%}"
        for index, one in enumerate(pronoun.candidates)
        if index != pronoun.choice and one.probability >= _WORTH_SHOWING
    ]
    notes = ["or " + ", ".join(others)] if others and pronoun.antecedent else [", ".join(others)]
    notes = [*pronoun.flags, *filter(None, notes)]
    yield f"  {pronoun.text} at {pronoun.start} -> {answer}" + (f"  ({'; '.join(notes)})" if notes else "")
    for one in pronoun.evidence:
        about = (
            "" if one.choice == pronoun.choice else f" (for {one_line(pronoun.candidates[one.choice].text)})"
        )
        yield f"    {one.weight:+.2f}  {one.source}: {one.text}{about}"
    for one in pronoun.related:
        yield f"    related, not used  {one.source}: {one.text}"
    yield ""


def _print_json(results: Iterator[Resolution]) -> None:
    """One document, written as the results come, with one on each line."""
    lines = map(as_json, results)
    click.echo('{"texts": [\n' + next(lines, ""), nl=False)
    try:
        for line in lines:
            click.echo(f",\n{line}", nl=False)
    finally:  # a fault or a Ctrl-C leaves the results so far readable
        click.echo("\n]}")


@command(_show)
@click.argument("text", required=False)
@click.option(
    "--file", "files", type=PATH, multiple=True, help="Text, or JSON Lines if named .jsonl. May be repeated."
)
@click.option("--batch", is_flag=True, help="Read stdin, or any file, as JSON Lines.")
@click.option("--candidate", "candidates", multiple=True, help="Your own candidate. Give two or more.")
@click.option("--pronoun", help="Resolve only this word.")
@click.option("--offset", type=int, help="Resolve only the pronoun that starts here, in characters from 0.")
@solver_option(PRONOUN_SOLVERS, DEFAULT_RESOLVER)
@model_option
@settings_options(ResolveSettings, without=["attention"])
def resolve(
    workspace: Workspace, text: str | None, files: tuple[Path, ...], batch: bool, **options: Any
) -> Resolution | None:
    """Find what each third-person pronoun refers to, in TEXT, files or stdin."""
    from kee.evaluation.json_records import is_json_name

    options["candidates"] = options["candidates"] or None
    if text is not None and text != STDIN:
        if files or batch:
            raise click.UsageError("Give TEXT, or else --file or --batch.")
        if names_a_file(text):
            workspace.progress.note(f"{text} is read as the text itself. For the file, use --file.")
        return workspace.resolve(text, **options)
    files = tuple(saved_stdin() if str(file) == STDIN else file for file in files or [Path(STDIN)])
    if len(files) == 1 and not batch and not is_json_name(files[0]):
        return workspace.resolve(file=files[0], **options)
    results = workspace.resolve_files(files, batch=batch, **options)
    if click.get_current_context().meta.get("kee.json"):
        _print_json(results)
    else:
        for result in results:
            show(
                _show(result) if options["rewrite"] else f"== {one_line(result.id or '')}\n{_show(result)}\n"
            )
    return None
