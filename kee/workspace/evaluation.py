"""`kee evaluate` and `kee explain`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.files import DEFAULT_ENCODING, PathLike
from kee.problems import Dataset
from kee.settings import DEFAULT_MODEL
from kee.solvers.settings import DEFAULT_DATASET, PAPER_SOLVERS, SOLVERS, SolverSettings, check_solver
from kee.storage import check_writable
from kee.workspace.scoring import Entrant, ScoringStage

if TYPE_CHECKING:
    from kee.evaluation.comparison import Result
    from kee.evaluation.datasets import DataSource
    from kee.evaluation.explanation import Content, Explanation

_PUBLIC_PRONOUN_SETS = ("pdp60", "wsc273")


class EvaluationStage(ScoringStage):
    def evaluate(
        self,
        solver: str | None = None,
        dataset: PathLike = DEFAULT_DATASET,
        *,
        model: str = DEFAULT_MODEL,
        encoding: str = DEFAULT_ENCODING,
        against: str | Sequence[str] = (),
        report: PathLike | None = None,
        causes: bool | None = None,
        **options: Any,
    ) -> "Result":
        """Score a solver on problems, or the vectors on word pairs.

        `against` names other solvers or models to compare with, and `report` an HTML file to write.
        `causes` defaults to looking for them unless the graph is a server's.
        """
        from kee.evaluation.comparison import with_comparisons

        settings = SolverSettings.of(options)
        source, content, entrants = self._contest(solver, model, against, dataset, encoding)
        if report is not None:
            report = _report_file(report, source)
            self._chosen_kbs("all")  # a server that is down should not cost the whole run
        citing = replace(settings, evidence="words") if report and settings.evidence == "auto" else settings
        results = [self._scored(entrants[0], source, content, citing)]
        results += [self._scored(entrant, source, content, settings) for entrant in entrants[1:]]
        results[0] = with_comparisons(results)
        if report:
            return replace(self._write_report(report, [(content, results)])[0], report=report)
        if causes or (causes is None and self.graph_address.strip().lower() == "embedded"):
            try:
                with self._explainer(content, results) as explainer:
                    return explainer.with_causes()
            except KeeError as error:  # the score needs no graph, so it is not lost with one
                self.progress.note(f"No causes: {error}")
        return results[0]

    def explain(
        self,
        id: str | int,
        solver: str | None = None,
        dataset: PathLike = DEFAULT_DATASET,
        *,
        model: str = DEFAULT_MODEL,
        encoding: str = DEFAULT_ENCODING,
        against: str | Sequence[str] = (),
        **options: Any,
    ) -> "Explanation":
        """One item: the scores, the paths from its deciding words to each choice, and an error's cause."""
        from kee.evaluation.explanation import narrowed

        settings = SolverSettings.of(options)
        if settings.evidence == "auto":
            settings = replace(settings, evidence="words")
        source, content, entrants = self._contest(solver, model, against, dataset, encoding)
        content, place = narrowed(content, str(id), source.name)
        results = [self._scored(entrant, source, content, settings) for entrant in entrants]
        with self._explainer(content, results) as explainer:
            for note in explainer.notes:
                self.progress.note(note)
            return explainer.explain(place)

    def _contest(
        self, solver: str | None, model: str, against: str | Sequence[str], dataset: PathLike, encoding: str
    ) -> tuple["DataSource", "Content", list[Entrant]]:
        first = Entrant(solver and check_solver(solver, SOLVERS, "exists"), model)
        others = [first.varied(other) for other in ([against] if isinstance(against, str) else against)]
        if str(dataset).lower() in _PUBLIC_PRONOUN_SETS and first.solver in (None, *PAPER_SOLVERS):
            self._check_stored(first.solver or PAPER_SOLVERS[0], model)  # before a download is spent on it
        source = self._data_source(dataset, encoding)
        content = source.for_evaluation()
        entrants = self._checked_entrants([first, *others], source, content)
        if entrants[0] in entrants[1:]:
            varying = "solver or model" if isinstance(content, Dataset) else "model"
            raise KeeError(f"--against names the very thing that is scored. Name another {varying}.")
        return source, content, list(dict.fromkeys(entrants))

    def _write_report(
        self, path: Path, sets: Sequence[tuple["Content", Sequence["Result"]]], note: str = ""
    ) -> list["Result"]:
        """Returns the first result of each set, with its causes."""
        from kee.evaluation.report.items_page import Section, write_report

        sections = []
        for content, results in sets:
            with (
                self._explainer(content, results) as explainer,
                self.progress.task("Explaining the items", results[0].total) as advance,
            ):
                items = []
                for item in explainer.explain_all():
                    items.append(item)
                    advance(1)
                sections.append(Section([explainer.with_causes(), *results[1:]], items))
        write_report(path, sections, note)
        return [section.results[0] for section in sections]


def _report_file(report: PathLike, source: "DataSource") -> Path:
    """Checked before the work, which may be long."""
    path = Path(report).absolute()
    if path.is_dir() or (path.exists() and path.samefile(source.path)):
        raise KeeError(f"{path} is a folder or the data set itself. Name a file such as report.html.")
    check_writable(path)
    return path
