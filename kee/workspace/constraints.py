"""Constraints from the graph: what training and retrofitting draw on, `kee constraints` and `kee audit`."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike as OsPath
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, PathLike
from kee.settings import DEFAULT_MODEL, DEFAULT_SEED, TrainSettings
from kee.workspace.graph import GraphStage

if TYPE_CHECKING:
    from kee.constraint_pool import Sample
    from kee.constraints.audit import Audit
    from kee.constraints.linking import Linking
    from kee.constraints.queries import Source
    from kee.vectors import Floats

DEFAULT_EXAMPLES = 3
HEAVIEST_WEIGHT = 100


@dataclass(frozen=True)
class Knowledge:
    """Which knowledge becomes constraints."""

    kb: str | Sequence[str] = "all"
    hold_out: Sequence[PathLike] = ()
    """Similarity sets, or any tables whose first two columns are pairs that no constraint may use."""
    rules: Sequence[PathLike] = ()
    """The user's own .cypher files."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """For a relation, what its weight is multiplied by; 0 leaves it out."""

    def __post_init__(self) -> None:
        for name in ("hold_out", "rules"):
            if isinstance(paths := getattr(self, name), str | OsPath):
                object.__setattr__(self, name, (paths,))
        for relation, weight in self.weights.items():
            if not isinstance(weight, int | float) or not 0 <= weight <= HEAVIEST_WEIGHT:
                raise KeeError(
                    f"The weight of {relation} is {weight!r}. Give a number from 0 to {HEAVIEST_WEIGHT}."
                )


@dataclass(frozen=True)
class ConstraintFile:
    constraints: int
    out: Path
    rules: dict[str, dict[str, int]]
    """Constraints by knowledge base and rule."""


class ConstraintStage(GraphStage):
    def constraints(
        self,
        out: PathLike,
        kb: str | Sequence[str] = "all",
        *,
        model: str = DEFAULT_MODEL,
        seed: int = DEFAULT_SEED,
        preset: str | None = None,
        hold_out: Sequence[PathLike] = (),
        rules: Sequence[PathLike] = (),
        weights: Mapping[str, float] | None = None,
        encoding: str = DEFAULT_ENCODING,
    ) -> ConstraintFile:
        """Write the inequalities for a model's vocabulary; `preset` defaults to the model's own."""
        from kee.constraints.pool_file import write_pool

        vectors = self._kept_vectors(model)
        preset = preset or vectors.record.get("settings", {}).get("preset", TrainSettings.preset)
        settings = TrainSettings(preset=preset, seed=seed, encoding=encoding)
        knowledge = Knowledge(kb, hold_out, rules, weights or {})
        sample = self._sample_constraints(knowledge, vectors.words, settings)
        write_pool(sample.pool, vectors.words, Path(out))
        return ConstraintFile(len(sample.pool), Path(out), sample.record.get("rules", {}))

    def audit(
        self, *, model: str = DEFAULT_MODEL, against: str | None = None, examples: int = DEFAULT_EXAMPLES
    ) -> "Audit":
        """What became of each fact in a model. Drift is measured from the model `against`, if given."""
        from kee.constraints.audit import audit_vectors

        if examples < 0:
            raise KeeError(f"examples is {examples}. Give a number from 0 up.")
        vectors = self._kept_vectors(model)
        if "facts" not in vectors.extras:
            raise KeeError(
                f"The model {model!r} was made without knowledge, so it has no facts to audit. "
                "Run `kee ingest`, then `kee train` or `kee retrofit`."
            )
        return audit_vectors(vectors, model, examples, (against, self.vectors(against)) if against else None)

    def _sample_constraints(
        self, knowledge: Knowledge, words: Sequence[str], settings: TrainSettings
    ) -> "Sample":
        from kee.constraint_pool import Sample

        pairs = self._held_out_pairs(knowledge, settings.encoding)
        with self._source(knowledge, settings.encoding) as source:
            if source is None:
                return Sample()
            from kee.constraints.sampling import own_conflicts, sample_constraints

            with self.progress.task("Sampling constraints"):
                sample = sample_constraints(source, words, settings, pairs, knowledge.weights)
        if not len(sample.pool):
            self.progress.note("No fact joins two words of the vocabulary, so there are no constraints.")
        if conflicts := own_conflicts(sample):
            self.progress.note(
                f"{conflicts:,} of your facts conflict and are left out. `kee audit` lists them."
            )
        choice = {
            "kbs": list(source.kbs),
            "hold_out": [str(path) for path in knowledge.hold_out],
            "rules_files": [str(path) for path in knowledge.rules],
            "weights": dict(knowledge.weights),
        }
        return replace(sample, record={**choice, **sample.record})

    def _refine(
        self, matrix: "Floats", sample: "Sample", threads: int, context: "Floats | None" = None
    ) -> tuple["Floats", "Sample"]:
        """The refined vectors, and the sample with what an audit needs of the earlier ones."""
        from kee.constraints.drift import witnesses
        from kee.embeddings.refine import refine

        earlier = witnesses(sample.extras["constrained_pairs"], matrix)
        with self.progress.task("Refining"):
            return refine(matrix, sample, threads, context), replace(
                sample, extras={**sample.extras, **earlier}
            )

    def _linking(self, knowledge: Knowledge, encoding: str) -> "Linking | None":
        from kee.constraints.linking import Linking

        pairs = self._held_out_pairs(knowledge, encoding)
        with self._source(knowledge, encoding) as source:
            return Linking(source, pairs, knowledge.weights) if source else None

    def _own_phrases(self, knowledge: Knowledge, encoding: str = DEFAULT_ENCODING) -> list[str]:
        """The terms of several words in the user's own knowledge, as the graph spells them."""
        with self._source(knowledge, encoding) as source:
            return source.own_phrases() if source else []

    def _knowledge_hash(self, knowledge: Knowledge, encoding: str = DEFAULT_ENCODING) -> str:
        choice = sorted(self._held_out_pairs(knowledge, encoding)), sorted(knowledge.weights.items())
        with self._source(knowledge, encoding) as source:
            return hashlib.sha256(repr((source and source.digest(), choice)).encode()).hexdigest()

    @contextmanager
    def _source(self, knowledge: Knowledge, encoding: str) -> Iterator["Source | None"]:
        kbs = self._chosen_kbs(knowledge.kb)
        if not kbs and not knowledge.rules:
            yield None
            return
        from kee.constraints.queries import Source

        with self._open_graph() as store:
            yield Source(store, kbs, [Path(path) for path in knowledge.rules], encoding)

    def _held_out_pairs(self, knowledge: Knowledge, encoding: str) -> list[tuple[str, str]]:
        if not knowledge.hold_out:
            return []
        from kee.catalogue import resolve
        from kee.word_pairs import read_word_pairs

        paths = [resolve(path, self.progress) for path in knowledge.hold_out]
        return [pair for path in paths for pair in read_word_pairs(path, encoding)]
