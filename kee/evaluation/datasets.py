"""From a data set's name or path to its content. The format is told from the file's first bytes."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from kee.catalogue import resolve
from kee.errors import KeeError, prefixed
from kee.evaluation.conll import read_conll
from kee.evaluation.copa import read_copa
from kee.evaluation.dpr import is_dpr, read_dpr
from kee.evaluation.gap import is_gap, read_gap
from kee.evaluation.json_lines import read_json_lines
from kee.evaluation.mcscript import read_mcscript
from kee.evaluation.twins import with_twins
from kee.evaluation.winograd import read_schemas
from kee.evaluation.winogrande import is_winogrande, read_winogrande
from kee.evaluation.xml_files import read_xml
from kee.files import PathLike, read_bytes, read_text
from kee.problems import ChoiceProblem, Dataset, Problem, PronounProblem
from kee.progress import Progress
from kee.solvers.pairs import Passage, problem_pairs

if TYPE_CHECKING:
    from kee.evaluation.similarity import SimilaritySet

_STARTER = Path(__file__).parents[1] / "data" / "starter-pronouns.jsonl"
_FIRST_PROBLEMS = {"wsc273": 273}
_KINDS = {PronounProblem: ("pronoun problems", "winogrande"), ChoiceProblem: ("questions", "mcscript")}
_BEFORE_THE_TEXT = codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n"


class DataSource:
    def __init__(self, name: PathLike, encoding: str, progress: Progress) -> None:
        self.name, self._encoding = str(name), encoding
        bundled = self.name.lower() == "starter" and not Path(name).is_file()
        self.path = _STARTER if bundled else resolve(name, progress)

    def for_evaluation(self) -> "Dataset[Any] | SimilaritySet":
        if self.dataset:
            return self.dataset
        from kee.evaluation.similarity import read_similarity

        if self.path.is_dir() or self._start.startswith(("#begin", "PK\3\4")) or self.name == "litbank":
            raise KeeError(
                f"{self.path} is not a file of problems or word pairs. CoNLL data is for `kee fit`."
            )
        return read_similarity(self.path, self._encoding)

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
            root = read_xml(self.path)
            with prefixed(self.path):
                return self._from_xml(root)
        reader: Callable[[str], Dataset[Any]]
        if start.startswith("{") or (start and {".json", ".jsonl"} & set(self.path.suffixes)):
            reader = read_winogrande if is_winogrande(start) else read_json_lines
        elif is_gap(start):
            return read_gap(self.path, self._encoding)
        elif is_dpr(start):
            reader = read_dpr
        else:
            return None
        text = read_text(self.path, self._encoding)
        with prefixed(self.path):
            return reader(text)

    def _from_xml(self, root: Element) -> Dataset[Any]:
        if root.tag == "copa-corpus":
            return read_copa(root)
        if next(root.iter("instance"), None) is not None:
            return read_mcscript(root)
        return read_schemas(root, _FIRST_PROBLEMS.get(self.name.lower()))

    @cached_property
    def _start(self) -> str:
        """Only its ASCII can be relied on, since the encoding is not yet known."""
        if self.path.is_dir():
            return ""
        with closing(read_bytes(self.path, 4096)) as blocks:
            start = next(filter(None, (block.lstrip(_BEFORE_THE_TEXT) for block in blocks)), None)
        if start is None:
            raise KeeError(f"{self.path} is empty. Name a file that holds a data set.")
        return start.replace(b"\0", b"").replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode("latin-1")
