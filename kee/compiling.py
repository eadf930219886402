"""Numba's compiler, with its results kept on disk wherever there is room for them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _OptionalCache(FunctionCache):
    """A damaged file or a full disk costs a compilation, where Numba's own cache would end the command."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # damage can raise any error
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # it reads the index first, which a full disk may have left damaged
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`njit(cache=True)`, which also runs for a user who can write neither to kee's folder nor to a home."""

    def decorate(function: Function) -> Function:
        dispatcher = njit(**options)(function)
        with suppress(RuntimeError):  # no folder to cache in, so each process compiles for itself
            dispatcher._cache = _OptionalCache(function)  # type: ignore[no-untyped-call]
        return cast(Function, dispatcher)

    return decorate
