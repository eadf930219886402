"""Pronouns in raw text."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import PathLike
from kee.resolution.results import Resolution
from kee.resolution.settings import DEFAULT_RESOLVER, Request, ResolveSettings
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import PRONOUN_SOLVERS, check_solver
from kee.workspace.solving import SolvingStage

if TYPE_CHECKING:
    from kee.resolution.resolver import Resolver

_SHORT_TEXT = 2000
"""In characters. Citing context words takes five times as long, so by default only such a text has them."""


class ResolvingStage(SolvingStage):
    def resolve(
        self,
        text: str | None = None,
        *,
        file: PathLike | None = None,
        candidates: Sequence[str] | None = None,
        pronoun: str | None = None,
        offset: int | None = None,
        solver: str = DEFAULT_RESOLVER,
        model: str = DEFAULT_MODEL,
        **options: Any,
    ) -> Resolution:
        """The antecedents in a text or a text file. `options` are fields of `ResolveSettings`."""
        from kee.evaluation.json_records import is_json_name
        from kee.resolution.inputs import whole_text

        settings = ResolveSettings.of(options)
        if file is not None and text is None:
            if is_json_name(Path(file)):
                raise KeeError(f"{file} is a batch of texts. Call `resolve_files` for those.")
            text = whole_text(Path(file), settings.encoding)
        elif text is None or file is not None:
            raise KeeError("Give a text or a file, and not both.")
        request = Request(text, candidates, pronoun, offset)
        if settings.evidence == "auto" and len(text) <= _SHORT_TEXT:
            options["evidence"] = "words"
        with self.resolver(solver, model=model, **options) as resolver:
            (result,) = resolver.resolve([request])
        return result

    def resolve_files(
        self,
        files: PathLike | Iterable[PathLike],
        *,
        batch: bool = False,
        candidates: Sequence[str] | None = None,
        pronoun: str | None = None,
        offset: int | None = None,
        solver: str = DEFAULT_RESOLVER,
        model: str = DEFAULT_MODEL,
        **options: Any,
    ) -> Iterator[Resolution]:
        """A result for each text file and each line of a JSON Lines file, as they come.

        `batch` reads every file as JSON Lines, whatever its name.
        """
        from kee.resolution.inputs import file_requests

        paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
        defaults = Request("", candidates, pronoun, offset)
        with self.resolver(solver, model=model, **options) as resolver:
            yield from resolver.resolve(
                file_requests(paths, batch, ResolveSettings.of(options).encoding, defaults)
            )

    @contextmanager
    def resolver(
        self, solver: str = DEFAULT_RESOLVER, *, model: str = DEFAULT_MODEL, **options: Any
    ) -> Iterator["Resolver"]:
        """Keeps the solver loaded. Its `resolve` takes any number of texts, and yields their results."""
        from kee.resolution.resolver import Resolver

        name = check_solver(solver, PRONOUN_SOLVERS, "resolves pronouns")
        settings = ResolveSettings.of(options)
        if settings.evidence == "auto":
            settings = replace(settings, evidence="brief")
        with ExitStack() as stack:
            yield Resolver(
                name,
                lambda: stack.enter_context(self._solver(name, model, settings)),
                settings,
                self.progress,
            )
