"""Vectors to and from other tools: `kee export` and `kee retrofit`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike as OsPath
from pathlib import Path
from typing import TYPE_CHECKING

from kee.embeddings.retrofit_settings import RetrofitSettings
from kee.errors import KeeError
from kee.files import PathLike, file_hash, regular_file
from kee.settings import DEFAULT_MODEL, TrainSettings
from kee.workspace.constraints import ConstraintStage, Knowledge

if TYPE_CHECKING:
    from kee.embeddings.vector_files import VectorFile
    from kee.vectors import Vectors

EXPORT_FORMATS = ("word2vec", "word2vec-binary", "glove", "projector", "graph")


@dataclass(frozen=True)
class ExportResult:
    model: str
    format: str
    out: Path | None
    words: int
    dim: int


@dataclass(frozen=True)
class RetrofitResult:
    model: str
    method: str | None
    """None where the vectors were stored as they came."""
    vocabulary: int
    dim: int
    linked_pairs: int
    added: int
    """Words that no source had."""
    skipped: dict[str, int]


class ExchangeStage(ConstraintStage):
    def export(
        self, out: PathLike | None = None, format: str = EXPORT_FORMATS[0], *, model: str = DEFAULT_MODEL
    ) -> ExportResult:
        """Write a model for other tools, or with format "graph" put it on Neo4j's Word nodes."""
        if format not in EXPORT_FORMATS:
            raise KeeError(f"format is {format!r}. Choose from {', '.join(EXPORT_FORMATS)}.")
        if (format == "graph") != (out is None):
            raise KeeError("Give --out for a file, or --format graph alone for Neo4j.")
        vectors = self.vectors(model)
        words, dim = vectors.matrix.shape
        if out is None:
            return ExportResult(model, format, None, self._export_to_graph(vectors, model), dim)

        from kee.embeddings.vector_export import write_vector_file

        path = Path(out)
        if path.exists() and not (path.is_dir() if format == "projector" else path.is_file()):
            kind = "folder" if format == "projector" else "regular file"
            raise KeeError(f"{path} is not a {kind}, which {format} needs. Choose another --out.")
        write_vector_file(path, vectors.words, vectors.matrix, format, self.progress)
        return ExportResult(model, format, path, words, dim)

    def retrofit(
        self,
        vectors: PathLike | Sequence[PathLike],
        kb: str | Sequence[str] = "all",
        settings: RetrofitSettings | None = None,
        *,
        model: str = DEFAULT_MODEL,
        hold_out: Sequence[PathLike] = (),
        rules: Sequence[PathLike] = (),
        weights: Mapping[str, float] | None = None,
        add_words: PathLike | None = None,
    ) -> RetrofitResult:
        """Put knowledge into existing vectors and store them as `model`; with kb "none", unchanged.

        `add_words` is a text whose unknown words get the mean of the words that begin most like them.
        """
        from kee.corpus import read_blocks
        from kee.embeddings.retrofitting import as_model, with_words_of
        from kee.embeddings.vector_files import find_vectors, read_vector_file

        settings, model_file = settings or RetrofitSettings(), self._model_file(model)
        paths = [find_vectors(name) for name in ([vectors] if isinstance(vectors, str | OsPath) else vectors)]
        if not paths or (len(paths) > 1 and settings.method != "numberbatch"):
            raise KeeError("Name one file of vectors, or merge several with --method numberbatch.")
        new_text = None if add_words is None else regular_file(Path(add_words))
        knowledge = Knowledge(kb, hold_out, rules, weights or {})
        knows = bool(self._chosen_kbs(kb) or rules)
        if not knows and "all" in str(kb).lower():
            raise KeeError(
                "The graph is empty. Run `kee ingest`, or store the vectors unchanged with --kb none."
            )
        sources = [
            read_vector_file(path, settings.language, settings.encoding, self.progress) for path in paths
        ]

        method = settings.method if knows or len(sources) > 1 else None
        if method in ("faruqui", "numberbatch"):
            result = self._by_published_method(sources, knowledge, settings)
        else:
            result = as_model(sources[0].words, sources[0].matrix)
            result = self._constrained(result, knowledge, settings) if knows else result
        linked = len(result.extras.get("constrained_pairs", ()))
        if knows and not linked:
            raise KeeError(
                f"No fact applies to the words of {paths[0]}, which begin {', '.join(result.words[:3])}. "
                "Check their language and spelling against the graph's."
            )
        if new_text:
            result = with_words_of(result, read_blocks(new_text, settings.encoding))

        words, dim = result.matrix.shape
        record = {
            "settings": {**asdict(settings), "method": method, "cased": result.cased, "dim": dim},
            "sources": [{"path": str(path.absolute()), "sha256": _hash(path)} for path in paths],
        }
        replace(result, record={**result.record, **record}).save(model_file)
        added = len(set(result.words).difference(*(source.words for source in sources)))
        skipped = sum((source.skipped for source in sources), Counter[str]())
        return RetrofitResult(model, method, words, dim, linked, added, dict(skipped))

    def _constrained(self, vectors: "Vectors", knowledge: Knowledge, settings: RetrofitSettings) -> "Vectors":
        sampling = TrainSettings(seed=settings.seed, cased=vectors.cased, encoding=settings.encoding)
        sample = self._sample_constraints(knowledge, vectors.words, sampling)
        if not len(sample.pool):
            return vectors
        matrix, sample = self._refine(vectors.matrix, sample, sampling.threads)
        record = {**vectors.record, "knowledge": sample.record}
        return replace(vectors, matrix=matrix, record=record, extras=sample.extras)

    def _by_published_method(
        self, sources: Sequence["VectorFile"], knowledge: Knowledge, settings: RetrofitSettings
    ) -> "Vectors":
        from kee.constraints.drift import witnesses
        from kee.embeddings.retrofitting import by_published_method
        from kee.facts import make_facts

        with self.progress.task("Retrofitting"):
            linking = self._linking(knowledge, settings.encoding)
            pairs = linking.pairs if linking else make_facts([], [], [])
            result = by_published_method(settings.method, sources, pairs)
        if not linking:
            return result
        account = linking.account(result.words)
        earlier = witnesses(result.extras["constrained_pairs"], sources[0].matrix)
        extras = {**result.extras, **account.extras, **earlier}
        return replace(result, record={**result.record, "knowledge": account.record}, extras=extras)


def _hash(source: Path) -> str:
    return file_hash(source / "vectors" if source.is_dir() else source)
