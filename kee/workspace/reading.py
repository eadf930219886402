"""Fitting and loading `reader` and the ELiRF paper's three systems."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import file_hash
from kee.problems import ChoiceProblem, Dataset, Solver
from kee.records import read_record, save_arrays
from kee.solvers.reading.settings import READER_SETTINGS, PaperSettings
from kee.storage import remove
from kee.workspace.fitted import FittedStage, fit_remedy
from kee.workspace.graph import GraphStage

if TYPE_CHECKING:
    from kee.evaluation.datasets import DataSource
    from kee.graph.links import Links
    from kee.solvers.reading.fitting import Fitting, Pass
    from kee.solvers.reading.lexicon import Dictionary
    from kee.solvers.reading.system import System


@dataclass(frozen=True)
class FittedReader:
    solver: str
    model: str
    dataset: str
    questions: int
    dev: str | None
    """What fitting stopped by. None where there were too few stories to hold any out."""
    dev_questions: int
    dev_accuracy: float | None
    epochs: int
    """The pass whose weights were kept."""
    passes: "tuple[Pass, ...]"
    kb: tuple[str, ...]
    known_words: float
    """The share of the stories' words that the model has vectors for."""
    device: str
    seconds: float

    def summary(self) -> str:
        dev = "" if self.dev_accuracy is None else f", with {self.dev_accuracy:.1%} right on {self.dev}"
        return (
            f"Fitted {self.solver} for the model {self.model!r} on {self.questions:,} questions "
            f"from {self.dataset}, in {self.seconds:.1f} s on {self.device}.\n"
            f"Kept pass {self.epochs} of {len(self.passes)}{dev}. "
            f"The model knows {self.known_words:.0%} of the words."
        )


class ReadingStage(GraphStage, FittedStage):
    def _fit_reader(
        self, name: str, sources: Sequence["DataSource"], model: str, device: str, settings: PaperSettings
    ) -> FittedReader:
        from kee.evaluation.reading_splits import split_for_fitting

        began = time.perf_counter()
        split = split_for_fitting(sources, settings.dev, settings.encoding, self.progress)
        vectors = self.vectors(model)
        kbs = self._chosen_kbs("all") if name == "reader" else []
        if name == "reader" and not kbs:
            self.progress.note("The graph is empty, so reader is fitted without relations. See `kee ingest`.")

        from kee.solvers.device import choose_device, cpu_threads
        from kee.solvers.reading.background import Background
        from kee.solvers.reading.fitting import Fitting, Labelled, seeded
        from kee.solvers.reading.lexicon import Dictionary, Lexicon
        from kee.solvers.reading.solver import make_system

        def labelled(dataset: Dataset[ChoiceProblem]) -> Labelled:
            answers = [answer for answer in dataset.answers if answer is not None]
            return Labelled(Lexicon(dataset.problems, dictionary, graph), answers)

        chosen, dictionary = choose_device(device), Dictionary(vectors)
        names = ", ".join(source.name for source in sources)
        with self._graph_links(kbs) as graph, cpu_threads(settings.threads):
            train, dev = labelled(split.train), labelled(split.dev) if split.dev else None
            if not train.lexicon.known_share:
                raise KeeError(f"{names} has no word in common with the model. Fit on text like its corpus.")
            with seeded(settings.seed):
                system = make_system(name, Background.of(train.lexicon), settings).to(chosen)
            fitting = Fitting(system, train, dev, settings, self.progress)
            inputs = {
                "vectors": vectors.fingerprint,
                "data": [file_hash(source.path) for source in sources],
                "dev": split.dev_hash,
                "questions": len(train.answers),
                "kb": {kb: self._stored_origin(kb) for kb in kbs},
                "settings": asdict(settings),
            }
            checkpoint = self._model_folder(model) / f"{name}-checkpoint" / "checkpoint.json"
            self._run_passes(fitting, checkpoint, inputs)
        result = FittedReader(
            name,
            model,
            names,
            questions=len(train.answers),
            dev=split.dev_name,
            dev_questions=len(dev.answers) if dev else 0,
            dev_accuracy=fitting.best.dev_accuracy,
            epochs=fitting.best.epoch,
            passes=tuple(fitting.passes),
            kb=tuple(kbs),
            known_words=train.lexicon.known_share,
            device=str(chosen),
            seconds=time.perf_counter() - began,
        )
        record = {"inputs": inputs, "result": asdict(result)}
        save_arrays(self._fitted_file(name, model), fitting.best_arrays, record)
        remove(checkpoint.parent)
        return result

    def _run_passes(self, fitting: "Fitting", checkpoint: Path, inputs: dict[str, Any]) -> None:
        from kee.solvers.reading.fitting import Pass

        if stopped := self._checkpoint(checkpoint, inputs):
            arrays, record = stopped
            fitting.resume(arrays, [Pass(**each) for each in record["passes"]])
            self.progress.note(f"Resuming after pass {len(fitting.passes)}.")
        while not fitting.finished:
            done = fitting.run_pass()
            save_arrays(
                checkpoint,
                fitting.checkpoint(),
                {"inputs": inputs, "passes": list(map(asdict, fitting.passes))},
            )
            dev = "" if done.dev_accuracy is None else f", {done.dev_accuracy:.1%} right on dev"
            self.progress.note(f"Pass {done.epoch}: loss {done.loss:.3f}{dev}.")

    @contextmanager
    def _reading_solver(
        self, name: str, model: str, device: str, source: "DataSource | None"
    ) -> Iterator[Solver[ChoiceProblem]]:
        self._check_fitted(name, model)
        remedy = fit_remedy(name, model)
        record = read_record(self._fitted_file(name, model), remedy)
        key = record.get("arrays"), file_hash(self._model_file(model)), device
        loaded = self._kept("reader", key, lambda: self._load_reader(name, model, device))

        from kee.solvers.reading.solver import ReadingSolver

        inputs = record["inputs"]
        self._note_if_fitted_on(source, name, inputs["data"])
        if source and inputs["dev"] not in inputs["data"] and file_hash(source.path) == inputs["dev"]:
            self.progress.caveat(
                f"{name}'s pass was chosen on {source.name}, so this score is a little high."
            )
        present = self._chosen_kbs("all") if name == "reader" else []
        if present != sorted(inputs["kb"]):
            fitted, now = (", ".join(kbs) or "no knowledge" for kbs in (inputs["kb"], present))
            self.progress.caveat(f"{name} was fitted with {fitted}, and the graph now holds {now}. {remedy}")
        with self._graph_links([kb for kb in present if kb in inputs["kb"]]) as graph:
            yield ReadingSolver(*loaded, graph, self.progress)

    def _load_reader(self, name: str, model: str, device: str) -> "tuple[System[Any], Dictionary]":
        vectors = self._kept_vectors(model)
        arrays, inputs = self._load_fitted(name, model, vectors)

        from kee.solvers.device import choose_device
        from kee.solvers.reading.background import Background
        from kee.solvers.reading.fitting import seeded
        from kee.solvers.reading.lexicon import Dictionary
        from kee.solvers.reading.solver import make_system
        from kee.solvers.reading.system import within

        settings = READER_SETTINGS[name].of(inputs["settings"])
        with seeded(settings.seed):
            system = make_system(name, Background(within("background", arrays)), settings)
        system.load(arrays)
        return system.to(choose_device(device)), Dictionary(vectors)

    @contextmanager
    def _graph_links(self, kbs: Sequence[str]) -> Iterator["Links | None"]:
        if not kbs:
            yield None
            return
        with self._connect() as store:
            yield store.links(kbs)
