"""`kee mine`."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kee.corpus import corpus_files
from kee.errors import KeeError
from kee.files import PathLike
from kee.ingest.mining.settings import MineSettings
from kee.workspace.base import WorkspaceBase


@dataclass(frozen=True)
class MineResult:
    out: Path
    pairs: int
    """Rows written: distinct pairs of words with their roles."""
    extractions: int
    """The sum of their counts."""
    sentences: int
    parsed: int
    """The sentences that hold a causal connective."""
    skipped: dict[str, int]
    seconds: float


class MiningStage(WorkspaceBase):
    def mine(self, corpus: PathLike | Sequence[PathLike], out: PathLike, **settings: Any) -> MineResult:
        """Write the cause-effect pairs of English text to `out`. Called again after a stop, it resumes.

        `settings` are fields of `MineSettings`, as in min_count=2.
        """
        from kee.ingest.mining.miner import mine

        started, out = time.perf_counter(), Path(out)
        files = corpus_files([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
        if out.exists() and any(map(out.samefile, files)):
            raise KeeError(f"{out} is part of the corpus, and would be overwritten. Choose another --out.")
        totals = mine(files, out, MineSettings.of(settings), self.progress)
        return MineResult(
            out,
            totals["pairs"],
            totals["extractions"],
            totals["sentences"],
            totals["parsed"],
            {"too long": totals["too_long"]},
            time.perf_counter() - started,
        )
