"""What the cause-and-effect solvers draw on: the graph and, where there is one, a model and its corpus."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.settings import DEFAULT_MODEL, TrainSettings
from kee.workspace.fitted import FittedStage, corpus_of
from kee.workspace.graph import GraphStage

if TYPE_CHECKING:
    from kee.solvers.causal import PairSolver
    from kee.solvers.cooccurrence import Corpus

_AMPLE_TOKENS = 10_000_000
_NO_CORPUS = "run `kee train`: cooccurrence counts the words of its corpus"


class CausalStage(GraphStage, FittedStage):
    @contextmanager
    def _causal_solver(self, name: str, model: str) -> Iterator["PairSolver"]:
        from kee.solvers.causal_signals import causal_solver, cooccurrence_solver

        if name == "cooccurrence":
            yield cooccurrence_solver(self._training_text(*corpus_of(self._kept_vectors(model), _NO_CORPUS)))
            return
        if not (kbs := self._chosen_kbs("all")):
            raise KeeError("The graph is empty. Run `kee ingest --kb causecom`.")
        if "causecom" not in kbs:
            self.progress.caveat("CauseCom is not in the graph. `kee ingest --kb causecom` adds it.")
        vectors = text = None
        if model != DEFAULT_MODEL or self._model_file(model).exists():
            vectors = self._kept_vectors(model)
            with suppress(KeeError):  # it does without a corpus, but not with one that cannot be read
                text = corpus_of(vectors, _NO_CORPUS)
        corpus = self._training_text(*text) if text else None
        if corpus is None or len(corpus.tokens) < _AMPLE_TOKENS:
            self.progress.caveat(
                "causal is near chance on CauseCom alone. It does best with ConceptNet, and with a model "
                "of tens of millions of words whose corpus is still in place."
            )
        with self._open_graph() as store:
            yield causal_solver(store, vectors, corpus)

    def _training_text(self, files: list[Path], encoding: str) -> "Corpus":
        from kee.embeddings.token_cache import LINE_END, open_token_cache
        from kee.solvers.cooccurrence import Corpus

        cache = open_token_cache(
            self.path / "tokens", files, TrainSettings(encoding=encoding), (), self.progress
        )
        return Corpus(cache.tokens, cache.words, cache.counts, LINE_END)
