"""A pool as text: `a b c d` on each line, meaning sim(a, b) > sim(c, d)."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from kee.constraint_pool import ConstraintPool
from kee.storage import replacing

_BLOCK_ROWS = 1 << 18


def write_pool(pool: ConstraintPool, words: Sequence[str], path: Path) -> None:
    spelled = pc.replace_substring_regex(pa.array(words, pa.string()), r"[\s\pZ]", "_")
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        for start in range(0, len(pool), _BLOCK_ROWS):
            rows = pool.rows[start : start + _BLOCK_ROWS]
            lines = pc.binary_join_element_wise(*(spelled.take(rows[:, i].copy()) for i in range(4)), " ")
            stream.write("\n".join(lines.to_pylist()) + "\n")
