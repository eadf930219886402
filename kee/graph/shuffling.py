"""A control for any claim that knowledge helps: a graph of the same shape that says nothing."""

import numpy as np
import pyarrow as pa

from kee.facts import IDENTITY, merge


def shuffled(facts: pa.Table, seed: int) -> pa.Table:
    """Each relation's tails are dealt out anew. A node keeps its number of edges, less loops and repeats."""
    keys = dict.fromkeys(["relation", "tail_label", *IDENTITY])
    facts = facts.sort_by([(key, "ascending") for key in keys])
    groups = (facts[key].combine_chunks().dictionary_encode().indices for key in ("tail_label", "relation"))
    order = np.lexsort([np.random.default_rng(seed).random(len(facts)), *groups])
    return merge(facts.set_column(facts.column_names.index("tail"), "tail", facts["tail"].take(order))).facts
