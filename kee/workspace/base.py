"""The folder that every stage keeps its files in."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError, check_text
from kee.files import PathLike
from kee.progress import SILENT, Progress
from kee.settings import DEFAULT_MODEL, DEFAULT_WORKSPACE
from kee.storage import checked_name, home_path

if TYPE_CHECKING:
    from kee.vectors import Vectors


class WorkspaceBase:
    def __init__(
        self, path: PathLike | None = None, graph: str | None = None, progress: Progress = SILENT
    ) -> None:
        """`path` defaults to KEE_WORKSPACE, else ./kee-workspace; `graph` to KEE_GRAPH, else embedded."""
        self.path = home_path(path or os.environ.get("KEE_WORKSPACE") or DEFAULT_WORKSPACE).absolute()
        check_text("The workspace's path", str(self.path))
        if not next(filter(Path.exists, (self.path, *self.path.parents))).is_dir():
            raise KeeError(f"The workspace {self.path} is not a folder. Name a folder, old or new.")
        self.graph_address = graph or os.environ.get("KEE_GRAPH") or "embedded"
        self.progress = progress

    def vectors(self, model: str = DEFAULT_MODEL) -> "Vectors":
        """A model's words and matrix. Changing them changes nothing that is stored."""
        from kee.vectors import Vectors

        return Vectors.load(self._stored_model_file(model))

    def _stored_model_file(self, model: str) -> Path:
        if not self._model_file(model).exists():
            others = sorted(file.parent.name for file in self.path.glob("models/[!.]*/model.json"))
            remedy = f"Choose --model from {', '.join(others)}" if others else "Try `kee pipeline`"
            raise KeeError(f"There is no model {model!r} in {self.path}. {remedy}, or run `kee train`.")
        return self._model_file(model)

    def _model_folder(self, model: str) -> Path:
        return self.path / "models" / checked_name(model, "model")

    def _model_file(self, model: str) -> Path:
        return self._model_folder(model) / "model.json"
