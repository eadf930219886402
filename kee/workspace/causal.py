"""What the cause-and-effect solvers draw on: the graph and, where there is one, a model and its corpus."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_MODEL, TrainSettings
from kee.workspace.graph import GraphStage

if TYPE_CHECKING:
    from kee.solvers.causal import PairSolver
    from kee.solvers.cooccurrence import Corpus
    from kee.vectors import Vectors

_AMPLE_TOKENS = 10_000_000


class CausalStage(GraphStage):
    @contextmanager
    def _causal_solver(self, name: str, model: str) -> Iterator["PairSolver"]:
        from kee.solvers.causal_signals import causal_solver, cooccurrence_solver

        if name == "cooccurrence":
            corpus = self._training_text(self.vectors(model))
            if corpus is None:
                raise KeeError(
                    f"cooccurrence counts words in the corpus of the model {model!r}, which is not at hand. "
                    "Put it back, or run `kee train`."
                )
            yield cooccurrence_solver(corpus)
            return
        if not (kbs := self._chosen_kbs("all")):
            raise KeeError("The graph is empty. Run `kee ingest --kb causecom`.")
        if "causecom" not in kbs:
            self.progress.note("CauseCom is not in the graph. `kee ingest --kb causecom` adds it.")
        vectors = self.vectors(model) if model != DEFAULT_MODEL or self._model_file(model).exists() else None
        corpus = self._training_text(vectors) if vectors else None
        if corpus is None or len(corpus.tokens) < _AMPLE_TOKENS:
            self.progress.note(
                "causal is near chance on CauseCom alone. It does best with ConceptNet, and with a model "
                "of tens of millions of words whose corpus is still in place."
            )
        with self._open_graph() as store:
            yield causal_solver(store, vectors, corpus)

    def _training_text(self, vectors: "Vectors") -> "Corpus | None":
        from kee.embeddings.token_cache import LINE_END, open_token_cache
        from kee.solvers.cooccurrence import Corpus

        files = [Path(file["path"]) for file in vectors.record.get("corpus", [])]
        if not files or not all(file.is_file() for file in files):
            return None
        settings = TrainSettings(
            encoding=vectors.record.get("settings", {}).get("encoding", DEFAULT_ENCODING)
        )
        cache = open_token_cache(self.path / "tokens", files, settings, (), self.progress)
        return Corpus(cache.tokens, cache.words, cache.counts, LINE_END)
