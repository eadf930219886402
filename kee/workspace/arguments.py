"""The edge of the Python API: arguments are held to their annotations, and system faults become KeeError."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

from kee.errors import KeeError, check_text, system_faults
from kee.settings import home_expanded, plain_value

Class = TypeVar("Class", bound=type)

_OUTPUTS = ("out", "report")
_INPUTS = {"corpus", "dataset", "hold_out", "recipe", "rules"}
_STORES = ("knowledge", "models", "neo4j", "tokens")
# As an unset shell variable leaves them, these would mean "no knowledge" or "the default".
_NEVER_BLANK = ("against", "kb", "pronoun", "solver")
_WORDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    NoneType: "None",
    Path: "a Path",
    os.PathLike: "a path",
    Mapping: "a dict",
}


def guarded(workspace: Class) -> Class:
    """Put every public method, inherited ones too, behind the checks."""
    for name, method in inspect.getmembers(workspace, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            setattr(workspace, name, _guard(method))
    return workspace


def _guard(method: Callable[..., Any]) -> Callable[..., Any]:
    signature = functools.cache(lambda: inspect.signature(method))

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            bound = signature().bind(*arguments, **keywords)
        except TypeError as error:
            names = ", ".join(list(signature().parameters)[1:]) or "no argument"
            raise KeeError(f"{method.__name__}(): {error}. It takes {names}.") from None
        with system_faults():
            for name, value in bound.arguments.items():
                kind = signature().parameters[name].annotation
                if kind not in (Any, inspect.Parameter.empty) and not isinstance(kind, str):
                    bound.arguments[name] = _checked(name, value, kind)
            _check_outputs(bound.arguments)
            result = method(*bound.args, **bound.kwargs)
        if inspect.isgeneratorfunction(method):
            return _yielding(result)
        return _entering(result) if inspect.isgeneratorfunction(inspect.unwrap(method)) else result

    return call


def _yielding(results: Iterator[Any]) -> Iterator[Any]:
    with system_faults():
        yield from results


@contextmanager
def _entering(manager: Any) -> Iterator[Any]:
    """Faults in the caller's own block are not kee's to translate."""
    with ExitStack() as stack:
        with system_faults():
            entered = stack.enter_context(manager)
        yield entered


def _check_outputs(arguments: Mapping[str, Any]) -> None:
    """A file to be written is neither an input of the same call nor something that the workspace stores."""
    for out in filter(None, map(arguments.get, _OUTPUTS)):
        place = Path(os.path.realpath(out))
        if any(place.is_relative_to(os.path.realpath(arguments["self"].path / one)) for one in _STORES):
            raise KeeError(f"{out} lies among the workspace's own files. Write it elsewhere.")
        for name in arguments.keys() & _INPUTS:
            given = arguments[name] if isinstance(arguments[name], list) else [arguments[name]]
            if str(place) in map(os.path.realpath, filter(None, given)):
                raise KeeError(f"{out} is also an input ({name}), which would be lost. Write it elsewhere.")


def _checked(name: str, value: Any, annotation: Any) -> Any:
    """The value as the method expects it. One item will do for a list, and so will any iterable."""
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    classes = {get_origin(kind) or kind: get_args(kind) for kind in kinds}
    value = plain_value(value)
    is_path = isinstance(value, os.PathLike) and (os.PathLike in classes or Path in classes)
    if is_path or (isinstance(value, str) and os.PathLike in classes):
        path = _checked_path(name, value)
        return [path] if classes.keys() & {Sequence, Iterable} else path
    if isinstance(value, str) and str in classes:
        if name in _NEVER_BLANK and not value.strip():
            raise KeeError(f"{name} is empty. Give a name, or leave it out.")
        return check_text(name, value)
    for kind, parts in classes.items():
        if kind is Mapping and isinstance(value, Mapping):
            keys, values = parts
            return {
                _checked(f"A key of {name}", key, keys): _checked(f"{name}[{key!r}]", one, values)
                for key, one in value.items()
            }
        if kind in (Sequence, Iterable) and value is not None and not isinstance(value, Mapping | bytes):
            several = isinstance(value, Iterable) and not isinstance(value, str)
            if several:
                return [_checked(f"An item of {name}", one, *parts) for one in value]
            if isinstance(value, str | os.PathLike):
                return [_checked(name, value, *parts)]
        if not parts and isinstance(value, kind) and (kind, type(value)) != (int, bool):
            return value
        if (kind, type(value)) == (float, int):
            return value
    wanted = (
        _WORDS.get(kind, "a list" if parts else f"a {kind.__name__}") for kind, parts in classes.items()
    )
    raise KeeError(f"{name} is {value!r:.60}. Give {' or '.join(wanted)}.")


def _checked_path(name: str, path: Any) -> str | Path:
    """A string stays one, since it may be a data set's name."""
    text = os.fsdecode(path)
    try:
        usable = b"\0" not in os.fsencode(text)
    except UnicodeError:
        usable = False
    if not text or not usable:
        raise KeeError(f"{name} is {text!r:.60}, which cannot name a file. Give a path.")
    return home_expanded(text) if isinstance(path, str) else Path(home_expanded(text))
