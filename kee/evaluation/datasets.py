"""From a data set's name or path to its content. The format is told from the file's first bytes."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from kee.bundled import DATA
from kee.catalogue import resolve
from kee.errors import KeeError, prefixed
from kee.evaluation.conll import read_conll
from kee.evaluation.copa import read_copa
from kee.evaluation.dpr import is_dpr, read_dpr
from kee.evaluation.gap import is_gap, read_gap
from kee.evaluation.json_lines import read_json_lines
from kee.evaluation.json_records import is_json, is_json_name
from kee.evaluation.mcscript import read_mcscript
from kee.evaluation.twins import with_twins
from kee.evaluation.winograd import read_schemas
from kee.evaluation.xml_files import read_xml
from kee.files import PathLike, file_start
from kee.problems import ChoiceProblem, Dataset, Problem, PronounProblem
from kee.progress import Progress
from kee.solvers.pairs import Passage, problem_pairs

if TYPE_CHECKING:
    from kee.evaluation.similarity import SimilaritySet

_STARTER = DATA / "starter-pronouns.jsonl"
_FIRST_PROBLEMS = {"wsc273": 273}
_KINDS = {PronounProblem: ("pronoun problems", "winogrande"), ChoiceProblem: ("questions", "mcscript")}


class DataSource:
    def __init__(self, name: PathLike, encoding: str, progress: Progress) -> None:
        self.name, self._encoding = str(name), encoding
        bundled = self.name.lower() == "starter" and not Path(name).is_file()
        self.path = _STARTER if bundled else resolve(name, progress)

    def for_evaluation(self) -> "Dataset[Any] | SimilaritySet":
        if self.dataset:
            return self.dataset
        from kee.evaluation.similarity import read_similarity

        if self.path.is_dir() or self._start.lower().startswith("#begin") or self.name.lower() == "litbank":
            raise KeeError(
                f"{self.path} is not a file of problems or word pairs. CoNLL data is for `kee fit`."
            )
        try:
            return read_similarity(self.path, self._encoding)
        except KeeError as error:
            if not str(error).startswith(f"{self.path}, line"):
                raise
            raise KeeError(f"{error} It is read as word pairs, as it is not JSON, XML, GAP or DPR.") from None

    def for_fitting(self) -> Iterator[Passage]:
        if self.dataset is None:
            return read_conll(self.path, self._encoding)
        return problem_pairs(self.problems(PronounProblem))

    def problems(self, kind: type[Problem]) -> Dataset[Problem]:
        """The content, which must be of this kind."""
        if not self.dataset or not isinstance(self.dataset.problems[0], kind):
            wanted, example = _KINDS[kind]
            raise KeeError(f"{self.path} holds no {wanted}. Name a set that does, such as {example}.")
        return self.dataset

    @cached_property
    def dataset(self) -> Dataset[Any] | None:
        """None for a file that holds something other than problems."""
        dataset = self._read()
        if dataset and not dataset.problems:
            raise KeeError(f"{self.path} holds no problems. Name a Winograd, MCScript or COPA file.")
        return with_twins(dataset) if dataset and isinstance(dataset.problems[0], PronounProblem) else dataset

    def _read(self) -> Dataset[Any] | None:
        start = self._start
        if start.startswith("<"):
            root = read_xml(self.path, self._encoding)
            with prefixed(self.path):
                return self._from_xml(root)
        if is_json(start) or (start and is_json_name(self.path)):
            return read_json_lines(self.path, self._encoding)
        if is_gap(start):
            return read_gap(self.path, self._encoding)
        return read_dpr(self.path, self._encoding) if is_dpr(start) else None

    def _from_xml(self, root: Element) -> Dataset[Any]:
        if root.tag == "copa-corpus" or root.find(".//item/a1") is not None:
            return read_copa(root)
        if next(root.iter("instance"), None) is not None:
            return read_mcscript(root)
        return read_schemas(root, _FIRST_PROBLEMS.get(self.name.lower()))

    @cached_property
    def _start(self) -> str:
        if self.path.is_dir():
            return ""
        if not (start := file_start(self.path).lstrip()):
            raise KeeError(f"{self.path} is empty. Name a file that holds a data set.")
        return start
