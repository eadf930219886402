"""A vocabulary, as the graph's names find it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kee.constraint_pool import Rows, pair_keys
from kee.facts import normalised
from kee.inflections import possible_lemmas


def positions(values: pa.Array | pa.ChunkedArray, among: pa.Array) -> Rows:
    """Where each value first stands in `among`; -1 where it does not."""
    return np.asarray(pc.index_in(values, among).fill_null(-1))


class Lexicon:
    """Matches names to words.

    An uncased vocabulary takes a name in any case. In a cased one a name takes its own spelling, and failing
    that a lower-case name ("paris") takes the commonest spelling that no other name claims ("Paris").
    """

    def __init__(self, words: Sequence[str] | pa.Array, names: pa.Array) -> None:
        self.words = words if isinstance(words, pa.Array) else pa.array(words, pa.string())
        self.lower = pc.utf8_lower(self.words)
        self.name_rows = positions(names, self.words).copy()
        lower_names = pc.utf8_lower(names)
        if self.lower.equals(self.words):
            waiting, free = np.asarray(pc.not_equal(lower_names, names)), np.ones(len(self.words), bool)
            lower_names = normalised(names.filter(waiting))
        else:
            waiting = (self.name_rows < 0) & np.asarray(pc.equal(lower_names, names))
            free = ~np.isin(np.arange(len(self.words)), self.name_rows)
            lower_names = names.filter(waiting)
        self.name_rows[waiting] = positions(lower_names, pc.if_else(free, self.lower, None))
        # The graph is asked about a word under the name that it knows the word by.
        spelling = np.arange(len(self.words))
        renamed = np.flatnonzero(waiting & (self.name_rows >= 0))
        renamed = renamed[np.asarray(pc.sort_indices(names.take(renamed)))]
        spelling[self.name_rows[renamed]] = len(self.words) + renamed
        self.graph_names: list[str] = pa.concat_arrays([self.words, names]).take(spelling).to_pylist()

    def __len__(self) -> int:
        return len(self.words)

    def rows(self, names: pa.Array | pa.ChunkedArray) -> Rows:
        return positions(names, pa.array(self.graph_names, pa.string()))

    def kindred_pairs(self, pairs: Sequence[tuple[str, str]], forms: pa.Table) -> np.ndarray:
        """The keys of `pairs` in every case and inflection. `forms` has irregular ones as head and tail."""
        if not pairs:
            return np.empty(0, np.int64)
        listed = normalised([word for pair in pairs for word in pair])
        listed_rows, listed_stems = _stems(listed, forms)
        rows, stems = _stems(self.lower, forms)
        known = pc.unique(listed_stems)
        found = positions(stems, known)
        word_stems = _incidence(rows[found >= 0], found[found >= 0], (len(self), len(known)))
        kin = (
            _incidence(listed_rows, positions(listed_stems, known), (len(listed), len(known))) @ word_stems.T
        )
        blocked = (kin[0::2].T @ kin[1::2]).tocoo()
        return pair_keys(blocked.row, blocked.col)


def _stems(words: pa.Array, forms: pa.Table) -> tuple[Rows, pa.ChunkedArray]:
    """Each word with itself and with every lemma that it may have."""
    itself = pa.table({"row": np.arange(len(words), dtype=np.int32), "lemma": words})
    irregular = itself.join(forms, "lemma", "head", join_type="inner").select(["row", "tail"])
    regular = possible_lemmas(words).select(itself.column_names)
    table = pa.concat_tables([itself, regular, irregular.rename_columns(itself.column_names)])
    return np.asarray(table["row"]), table["lemma"]


def _incidence(rows: Rows, columns: Rows, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape)
