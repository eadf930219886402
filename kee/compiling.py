"""Numba's compiler, with its results kept on disk wherever there is room for them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`njit(cache=True)`, which also runs for a user who can write neither to kee's folder nor to a home."""

    def decorate(function: Function) -> Function:
        dispatcher = njit(**options)(function)
        with suppress(RuntimeError):  # no folder to cache in, so each process compiles for itself
            dispatcher.enable_caching()
        return cast(Function, dispatcher)

    return decorate
