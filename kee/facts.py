"""Facts: what every source is read into, and what the graph is built from."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa

WORD = "Word"
SYNSET = "Synset"

FACT_SCHEMA = pa.schema(
    [
        ("head", pa.string()),  # a normalised word or phrase, or a synset's id
        ("relation", pa.string()),
        ("tail", pa.string()),
        ("weight", pa.float64()),
        ("head_label", pa.string()),  # WORD or SYNSET
        ("tail_label", pa.string()),
        ("cause_role", pa.string()),  # such as "active-positive"; "" where the source gives no roles
        ("effect_role", pa.string()),
        ("count", pa.int64()),  # how often the source saw the fact
    ]
)
IDENTITY = ["relation", "head_label", "head", "tail_label", "tail", "cause_role", "effect_role"]


@dataclass(frozen=True)
class Reading:
    """One source, whole, with duplicates merged: rows == len(facts) + sum(skipped.values())."""

    facts: pa.Table
    rows: int
    skipped: Counter[str] = field(default_factory=Counter)
