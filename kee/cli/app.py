"""The `kee` group: options that every command takes, JSON output, and the one place errors are translated."""

import dataclasses
import functools
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from kee.cli.progress import TerminalProgress
from kee.cli.terminal import show
from kee.errors import KeeError, system_faults
from kee.settings import DEFAULT_MODEL, DEFAULT_WORKSPACE, Settings
from kee.solvers.settings import DEFAULT_DEVICE, DEVICE_MEANING
from kee.workspace import Workspace

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

_LONGEST_MESSAGE = 1000


class _NamedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        # An unset shell variable leaves an empty argument, which Path would read as the current folder.
        if value == "":
            self.fail("It is empty. Give a path.", param, ctx)
        return Path(value)


PATH = _NamedPath()
device_option = click.option("--device", default=DEFAULT_DEVICE, show_default=True, help=DEVICE_MEANING)
model_option = click.option("--model", default=DEFAULT_MODEL, show_default=True, help="The model's name.")
kb_option = click.option("--kb", default="all", show_default=True, help="all, none, or names with commas.")


def solver_option(among: Sequence[str], default: str) -> Callable[[Function], Function]:
    return click.option(
        "--solver", default=default, show_default=True, help=f"The method: {', '.join(among)}."
    )


class _Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line_errors(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors(ctx):
            return super().invoke(ctx)


@contextmanager
def _one_line_errors(ctx: click.Context) -> Iterator[None]:
    try:
        with system_faults():
            yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        path = (error.ctx or ctx).command_path
        raise _failure(f"{error.format_message()} See `{path} --help`.", error.exit_code) from None
    except KeeError as error:
        raise _failure(str(error)) from None
    except MemoryError:
        raise _failure("Out of memory. Use a smaller input or smaller settings.") from None
    except KeyboardInterrupt:
        raise _failure("Interrupted. What was stored before is untouched.", 130) from None


def _failure(message: str, exit_code: int = 1) -> click.exceptions.Exit:
    """Print the message on one line. Of a huge value in it, the middle goes."""
    line = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in " ".join(message.split()))
    if len(line) > _LONGEST_MESSAGE:
        line = f"{line[: _LONGEST_MESSAGE // 2]} ... {line[-_LONGEST_MESSAGE // 2 :]}"
    click.echo(f"Error: {line}", err=True)
    try:
        click.echo(nl=False)
    except OSError:  # stdout is full. Python would flush it once more as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return click.exceptions.Exit(exit_code)


def _remember(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    if value:
        ctx.meta[f"kee.{option.name}"] = value


def shared_options(function: Function) -> Function:
    """Accepted before and after the command's name."""
    option = functools.partial(click.option, expose_value=False, callback=_remember)
    for decorate in (
        option("--json", is_flag=True, help="Print one JSON document."),
        option(
            "--graph",
            metavar="URI",
            help="The graph: embedded, or a bolt:// or neo4j:// address. [KEE_GRAPH]",
        ),
        option(
            "--workspace",
            type=PATH,
            help=f"The folder of knowledge and models. [KEE_WORKSPACE, else ./{DEFAULT_WORKSPACE}]",
        ),
    ):
        function = decorate(function)
    return function


@click.group(
    cls=_Group,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="For vectors: ingest, train, then similar, audit and export. For a text: resolve and answer. "
    "For a study: evaluate, explain and experiment.",
)
@click.version_option(package_name="kee")
@shared_options
def main() -> None:
    """Put common sense into word vectors, and see the work. Start with `kee pipeline`."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a word that the terminal cannot spell is no fault
        sys.stdout.reconfigure(errors="backslashreplace")


def command(
    worded: Callable[[Result], str], group: click.Group = main
) -> Callable[[Callable[..., Result | None]], click.Command]:
    """Make a command of a function that takes the workspace and returns what its Python twin does.

    That result is printed as JSON, or for people as `worded` puts it. None prints nothing.
    """

    def register(function: Callable[..., Result | None]) -> click.Command:
        @functools.wraps(function)
        def run(**arguments: Any) -> None:
            shared = click.get_current_context().meta
            workspace = Workspace(shared.get("kee.workspace"), shared.get("kee.graph"), TerminalProgress())
            result = function(workspace, **arguments)
            if result is not None:
                show(as_json(result) if shared.get("kee.json") else worded(result))

        return shared_options(group.command()(run))

    return register


def as_json(result: object) -> str:
    """JSON has no NaN or infinity, so they are null."""
    try:
        return json.dumps(result, default=_plain, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(result, default=_plain), parse_constant=lambda name: None))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {entry.name: getattr(value, entry.name) for entry in dataclasses.fields(value)}
    return str(value)


def settings_options(settings: type[Settings], without: Sequence[str] = ()) -> Callable[[Function], Function]:
    """An option for each field, so that names and defaults are written once."""

    def decorate(function: Function) -> Function:
        for entry in (one for one in reversed(dataclasses.fields(settings)) if one.name not in without):
            shown = f"  [default: {_shown_default(entry)}]" * (entry.default != "")
            function = _option(entry, entry.default, entry.metadata["meaning"] + shown)(function)
        return function

    return decorate


def options_by_kind(kinds: Mapping[str, type[Settings]]) -> Callable[[Function], Function]:
    """The options of several kinds of settings. One not given is None, as its default is the kind's."""
    entries: dict[str, dict[str, dataclasses.Field[Any]]] = {}
    for kind, settings in kinds.items():
        for entry in dataclasses.fields(settings):
            entries.setdefault(entry.name, {})[kind] = entry

    def decorate(function: Function) -> Function:
        for by_kind in reversed(entries.values()):
            first, *_ = by_kind.values()
            kinds_by_default: dict[str, list[str]] = {}
            for kind, entry in by_kind.items():
                kinds_by_default.setdefault(_shown_default(entry), []).append(kind)
            defaults = "; ".join(
                f"{'default' if len(names) == len(kinds) else ', '.join(names)}: {default or 'none'}"
                for default, names in kinds_by_default.items()
            )
            function = _option(first, None, f"{first.metadata['meaning']}  [{defaults}]")(function)
        return function

    return decorate


def _option(entry: "dataclasses.Field[Any]", default: Any, meaning: str) -> Callable[[Function], Function]:
    flag, among = entry.name.replace("_", "-"), entry.metadata["among"]
    return click.option(
        f"--{flag}/--no-{flag}" if isinstance(entry.default, bool) else f"--{flag}",
        default=default,
        type=click.Choice(among, case_sensitive=False) if among else type(entry.default),
        help=meaning,
    )


def _shown_default(entry: "dataclasses.Field[Any]") -> str:
    return "all cores" if entry.metadata["all_cores"] else str(entry.default).lower()
