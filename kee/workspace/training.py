"""`kee train` and `kee similar`."""

import time
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass
from typing import Any, cast

from kee.catalogue import gensim_sample
from kee.errors import KeeError
from kee.files import PathLike
from kee.settings import DEFAULT_MODEL, TrainSettings
from kee.storage import locked
from kee.workspace.constraints import ConstraintStage, Knowledge

DEFAULT_NEIGHBOURS = 10


@dataclass(frozen=True)
class Training:
    model: str
    tokens: int
    """Words in the corpus, before rare ones are dropped and common ones thinned."""
    vocabulary: int
    constraints: int
    train_seconds: float
    """Wall time of all epochs, constraints included."""
    words_per_second: float
    epochs: list[dict[str, Any]]
    """Each has epoch, loss and held_out_satisfaction."""
    threads: int
    processes: int
    exchanged_bytes: int
    """What each process summed with the others."""


@dataclass(frozen=True)
class Neighbour:
    word: str
    cosine: float


@dataclass(frozen=True)
class Neighbours:
    word: str
    neighbours: list[Neighbour]


@dataclass(frozen=True)
class Cosine:
    words: tuple[str, str]
    cosine: float


class TrainingStage(ConstraintStage):
    def train(
        self,
        corpus: PathLike | Sequence[PathLike],
        kb: str | Sequence[str] = "all",
        *,
        model: str = DEFAULT_MODEL,
        hold_out: Sequence[PathLike] = (),
        rules: Sequence[PathLike] = (),
        weights: Mapping[str, float] | None = None,
        resume: bool = False,
        **settings: Any,
    ) -> Training:
        """Train vectors on text and knowledge. `settings` are fields of `TrainSettings`, as in dim=300."""
        paths = [gensim_sample(str(name)) or name for name in cast(Sequence[PathLike], corpus)]
        knowledge = Knowledge(kb, hold_out, rules, weights or {})
        return self._train(paths, knowledge, TrainSettings.of(settings), model, resume)

    def similar(
        self,
        word: str,
        other: str | None = None,
        *,
        model: str = DEFAULT_MODEL,
        top: int = DEFAULT_NEIGHBOURS,
    ) -> Neighbours | Cosine:
        """A word's nearest neighbours or, given another word, the cosine of the two."""
        if top < 1:
            raise KeeError(f"top is {top}. Ask for 1 neighbour or more.")
        vectors = self._kept_vectors(model)
        if other is not None:
            return Cosine((word, other), vectors.cosine(word, other))
        return Neighbours(word, [Neighbour(*neighbour) for neighbour in vectors.neighbours(word, top)])

    def _train(
        self,
        corpus: Sequence[PathLike],
        knowledge: Knowledge,
        settings: TrainSettings,
        model: str,
        resume: bool,
        **stamps: Any,
    ) -> Training:
        """`stamps` join the model's record."""
        from kee.corpus import corpus_files

        files, checkpoint_folder = corpus_files(corpus), self._model_folder(model) / "checkpoint"
        phrases = self._own_phrases(knowledge, settings.encoding)

        from kee.embeddings.checkpoint import Checkpoint
        from kee.embeddings.cluster import join_cluster
        from kee.embeddings.run import Run
        from kee.embeddings.token_cache import open_token_cache
        from kee.embeddings.trainer import Trainer
        from kee.embeddings.vocabulary import choose_vocabulary
        from kee.vectors import Vectors

        cache = open_token_cache(self.path / "tokens", files, settings, phrases, self.progress)
        vocabulary = choose_vocabulary(cache, settings.min_count, phrases)
        sample = self._sample_constraints(knowledge, vocabulary.words, settings)
        with (
            join_cluster() as cluster,
            locked(checkpoint_folder, self.progress) if cluster.process == 0 else nullcontext(),
            closing(
                Trainer(cache, vocabulary, sample.pool, settings, cluster.process, cluster.processes)
            ) as trainer,
        ):
            inputs = {"processes": cluster.processes, "corpus": cache.key, "knowledge": sample.pool.digest()}
            checkpoint = Checkpoint(checkpoint_folder, {**asdict(settings), **inputs}, self.path / "tokens")
            state = Run(trainer, sample.held_out, checkpoint, cluster, self.progress).train(resume)
            started = time.perf_counter()
            matrix = trainer.weights[:, 0].copy()
            if len(sample.pool) and settings.preset != "paper" and cluster.process == 0:
                matrix, sample = self._refine(matrix, sample, settings.threads, trainer.weights[:, 1])
            seconds, tokens = state.seconds + time.perf_counter() - started, int(cache.counts.sum())
            result = Training(
                model=model,
                tokens=tokens,
                vocabulary=len(vocabulary.words),
                constraints=len(sample.pool),
                train_seconds=seconds,
                words_per_second=tokens * settings.epochs / seconds,
                epochs=state.epochs,
                threads=trainer.schedule.threads,
                processes=cluster.processes,
                exchanged_bytes=cluster.exchanged_bytes,
            )
            if cluster.process == 0:
                record = {
                    "settings": asdict(settings),
                    "corpus": cache.sources,
                    "knowledge": sample.record,
                    "training": asdict(result),
                    **stamps,
                }
                Vectors(vocabulary.words, matrix, vocabulary.counts, record, sample.extras).save(
                    self._model_file(model)
                )
                checkpoint.remove()
        return result
