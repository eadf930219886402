"""From a data set's name or path to its content. The format is told from the file's first bytes."""

import codecs
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.catalogue import resolve
from kee.errors import KeeError, prefixed
from kee.evaluation.conll import read_conll
from kee.evaluation.json_lines import read_json_lines
from kee.evaluation.winograd import read_schemas
from kee.evaluation.xml_files import read_xml
from kee.files import PathLike, read_bytes, read_text
from kee.problems import Dataset, PronounProblem
from kee.progress import Progress
from kee.solvers.pairs import Passage, problem_pairs

if TYPE_CHECKING:
    from kee.evaluation.similarity import SimilaritySet

_STARTER = Path(__file__).parents[1] / "data" / "starter-pronouns.jsonl"
_FIRST_PROBLEMS = {"wsc273": 273}
_BEFORE_THE_TEXT = codecs.BOM_UTF8 + codecs.BOM_UTF16 + b"\0 \t\r\n"


class DataSource:
    def __init__(self, name: PathLike, encoding: str, progress: Progress) -> None:
        self.name, self._encoding = str(name), encoding
        bundled = self.name.lower() == "starter" and not Path(name).is_file()
        self.path = _STARTER if bundled else resolve(name, progress)

    def for_evaluation(self) -> "Dataset[Any] | SimilaritySet":
        if problems := self._problems():
            return problems
        from kee.evaluation.similarity import read_similarity

        if self.path.is_dir() or self._start().startswith((b"#begin", b"PK\3\4")) or self.name == "litbank":
            raise KeeError(
                f"{self.path} is not a file of problems or word pairs. CoNLL data is for `kee fit`."
            )
        return read_similarity(self.path, self._encoding)

    def for_fitting(self) -> Iterator[Passage]:
        dataset = self._problems()
        if dataset is None:
            return read_conll(self.path, self._encoding)
        if not isinstance(dataset.problems[0], PronounProblem):
            raise KeeError(f"{self.path} holds no pronoun problems. Name a CoNLL or JSON Lines file.")
        return problem_pairs(dataset)

    def _problems(self) -> Dataset[Any] | None:
        start = self._start()[:1]
        if start == b"{" or (start and {".json", ".jsonl"} & set(self.path.suffixes)):
            text = read_text(self.path, self._encoding)
            with prefixed(self.path):
                return read_json_lines(text)
        if start != b"<":
            return None
        root = read_xml(self.path)
        with prefixed(self.path):
            dataset: Dataset[Any]
            if root.tag == "copa-corpus":
                from kee.evaluation.copa import read_copa

                dataset = read_copa(root)
            else:
                dataset = read_schemas(root, _FIRST_PROBLEMS.get(self.name.lower()))
            if not dataset.problems:
                raise KeeError("It holds no problems. Name a Winograd or COPA file.")
            return dataset

    def _start(self) -> bytes:
        if self.path.is_dir():
            return b""
        with closing(read_bytes(self.path, 4096)) as blocks:
            start = next(filter(None, (block.lstrip(_BEFORE_THE_TEXT) for block in blocks)), None)
        if start is None:
            raise KeeError(f"{self.path} is empty. Name a file that holds a data set.")
        return start
