"""`kee experiment`: a grid of corpora, knowledge, presets, solvers and seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, PathLike
from kee.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from kee.evaluation.report.grid_files import Experiment


class ExperimentStage(WorkspaceBase):
    def experiment(
        self,
        recipe: PathLike,
        out: PathLike,
        *,
        corpora: Mapping[str, PathLike | Sequence[PathLike]] | None = None,
        sources: Mapping[str, PathLike] | None = None,
        seeds: int | None = None,
        jobs: int = 1,
        keep_models: bool = False,
        encoding: str = DEFAULT_ENCODING,
    ) -> "Experiment":
        """Run `paper` or a TOML file into the folder `out`, reusing the cells that are there.

        If a cell fails, the others still run and are written, and then KeeError is raised.
        """
        from kee.workspace.experiment_recipe import read_grid

        grid = read_grid(recipe, corpora or {}, sources or {}, seeds, encoding)
        if jobs < 1:
            raise KeeError(f"jobs is {jobs}. Give a number from 1 up.")

        from kee.workspace.experiment_run import run_grid

        return run_grid(grid, Path(out).absolute(), jobs, keep_models, self.progress)
