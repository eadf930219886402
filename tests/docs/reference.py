"""Writes the options into docs/commands.md and the methods into docs/api.md. `make docs` runs it."""

import inspect
import re
from pathlib import Path

import click

from kee import Workspace
from kee.cli import main

DOCS = Path(__file__).parents[2] / "docs"
MARK = "<!-- `make docs` writes the rest of this page from the code. -->\n"


def _leaves(group, prefix=""):
    for name, command in sorted(group.commands.items()):
        if isinstance(command, click.Group):
            yield from _leaves(command, f"{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(_leaves(main))
METHODS = {name: method for name, method in inspect.getmembers(Workspace, callable) if name[0] != "_"}


def flags(command):
    return [flag for parameter in command.params for flag in parameter.opts + parameter.secondary_opts]


def own_options(command):
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    return [option for option in options if option.opts[0] not in flags(main)]


def _command_section(name, command):
    context = click.Context(command)
    usage = " ".join(["kee", name, *command.collect_usage_pieces(context)])
    parts = [f"### kee {name}", f"`{usage}`", inspect.cleandoc(command.help)]
    if rows := [_option_row(option, context) for option in own_options(command)]:
        parts.append("\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows]))
    return parts


def _option_row(option, context):
    spelling, text = option.get_help_record(context)
    meaning, default = re.fullmatch(r"(.*?)\s*(?:\[(?:default: )?([^\[]*)\])?", text, re.DOTALL).groups("")
    cells = f"`{spelling}`", re.sub(r'^\((.*)\)$|^""$', r"\1", default), meaning
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _method_section(name, method):
    signature = inspect.signature(method)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values()][1:]
    # Quotes and module names say nothing to a caller, who gets the classes' fields from the JSON keys.
    result = re.sub(r"(\w+\.)+|'", "", inspect.formatannotation(signature.return_annotation))
    call = f"{name}{inspect.Signature(bare)}"
    heading = f"{call} -> {result}"
    if "@contextmanager" in inspect.getsource(method):
        heading = f"with {call} as {result.removeprefix('Iterator[').removesuffix(']')}"
    command = name.replace("_", " ")
    twin = f"The twin of [`kee {command}`](commands.md#kee-{command.replace(' ', '-')})."
    return [f"### {name}", f"`{heading}`", inspect.getdoc(method) or "", twin * (command in COMMANDS)]


def current(page):
    """The page, with all after its mark written anew."""
    section, items = (_command_section, COMMANDS) if page.stem == "commands" else (_method_section, METHODS)
    parts = [part for item in items.items() for part in section(*item) if part]
    return page.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(parts) + "\n"


GENERATED = [DOCS / "commands.md", DOCS / "api.md"]

if __name__ == "__main__":
    for page in GENERATED:
        page.write_text(current(page), encoding="utf-8")
