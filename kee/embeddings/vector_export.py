"""Writing vectors for other tools."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kee.files import open_output
from kee.progress import Progress
from kee.storage import replacing
from kee.vectors import Floats

_BLOCK_NUMBERS = 1 << 20
_PROJECTOR_FILES = ("vectors.tsv", "metadata.tsv", "projector_config.pbtxt")
_PROJECTOR_CONFIG = 'embeddings {\n  tensor_path: "vectors.tsv"\n  metadata_path: "metadata.tsv"\n}\n'


def write_vector_file(out: Path, words: list[str], matrix: Floats, format: str, progress: Progress) -> None:
    """An ending such as .gz compresses the file. For "projector", `out` is a folder."""
    files = [out / name for name in _PROJECTOR_FILES] if format == "projector" else [out]
    step = max(_BLOCK_NUMBERS // matrix.shape[1], 1)
    # All are written before any is renamed, so that a full disk leaves no new labels on old vectors.
    with progress.task(f"Writing {out.name}", len(words)) as advance, ExitStack() as stack:
        draft, *beside = (stack.enter_context(replacing(file)) for file in files)
        with open_output(draft) as stream:
            if format.startswith("word2vec"):
                stream.write(b"%d %d\n" % matrix.shape)
            for start in range(0, len(words), step):
                rows = slice(start, start + step)
                stream.write(b"".join(_records(words[rows], matrix[rows], format)))
                advance(len(words[rows]))
        for draft, text in zip(beside, ("\n".join([*words, ""]), _PROJECTOR_CONFIG), strict=False):
            draft.write_bytes(text.encode())


def _records(words: list[str], matrix: Floats, format: str) -> Iterator[bytes]:
    for word, numbers in zip(words, _numbers(matrix, format), strict=True):
        yield (
            numbers + b"\n"
            if format == "projector"
            else b"%s %s\n" % (word.replace(" ", "_").encode(), numbers)
        )


def _numbers(matrix: Floats, format: str) -> list[bytes]:
    """Each row's numbers. As text they are the shortest that read back exactly."""
    if format == "word2vec-binary":
        return [row.tobytes() for row in matrix.astype("<f4", copy=False)]
    starts = np.arange(0, matrix.size + 1, matrix.shape[1], dtype=np.int32)
    rows = pa.ListArray.from_arrays(starts, pa.array(matrix.ravel()).cast(pa.string()))
    return list(pc.binary_join(rows, "\t" if format == "projector" else " ").cast(pa.binary()).to_pylist())
