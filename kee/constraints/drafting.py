"""A pool in the making. Every row passes through `Draft.add`, which is what keeps held-out pairs out."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from kee.constraint_pool import ConstraintPool, Rows, Rule, among, unordered
from kee.constraints.lexicon import positions
from kee.constraints.links import Kind, Mask, Numbers
from kee.constraints.queries import Source
from kee.constraints.screening import Fate, Screening
from kee.constraints.strangers import Strangers


class Draft:
    def __init__(
        self, source: Source, screening: Screening, factors: Mapping[str, float], random: np.random.Generator
    ) -> None:
        self.source, self.screening, self.random = source, screening, random
        self.lexicon, self.links = screening.lexicon, screening.usable()
        self._factors = factors
        checks = screening.links[screening.fates == Fate.SET_ASIDE]
        self.unusable = np.sort(np.append(screening.held_out, checks.keys()))
        """The keys of the pairs that no row may hold."""
        self.strangers = Strangers(source, self.lexicon, random)
        self.strangers.bar(np.append(screening.links.keys(), screening.held_out))
        self._rules: dict[Rule, int] = {}
        self._blocks = [np.empty((0, 5), np.int32)]

    def factor(self, kind: Kind) -> float:
        """What the user multiplies this relation's weight by."""
        return self._factors.get(kind.relation.lower(), 1.0)

    def rule(self, rule: Rule) -> int:
        return self._rules.setdefault(rule, len(self._rules))

    def add(self, a: Rows, b: Rows, c: Rows, d: Rows, rule: Rows | int) -> None:
        """Add cos(a, b) > cos(c, d), leaving out rows that hold -1 for a word that could not be found."""
        rows = np.empty((len(a), 5), np.int32)
        for column, values in enumerate((a, b, c, d, rule)):
            rows[:, column] = values
        whole = ((a | b | c | d) >= 0) & (a != b) & (c != d) & (unordered(a, b) != unordered(c, d))
        self._blocks.append(rows[whole & ~among(self.unusable, a, b) & ~among(self.unusable, c, d)])

    def pool(self) -> ConstraintPool:
        rows = np.concatenate(self._blocks)
        rows = rows.take(self.random.permutation(len(rows)), axis=0)
        used = np.bincount(rows[:, 4], minlength=len(self._rules)) > 0
        rows[:, 4] = (np.cumsum(used) - 1)[rows[:, 4]]
        return ConstraintPool(rows, tuple(rule for rule, index in self._rules.items() if used[index]))

    @cached_property
    def categories(self) -> tuple[Rows, Rows, Numbers]:
        """Each word, one of its direct hypernyms by number, and the weight of that sense."""
        table = self.source.ask("categories")
        word, weight = self.lexicon.rows(table["word"]), np.asarray(table["weight"])
        category = positions(table["category"], pc.unique(table["category"]).sort())
        order = np.lexsort((weight, category, word))
        order = order[word[order] >= 0]
        return word[order], category[order], weight[order]

    def share_a_category(self, first: Rows, second: Rows) -> Mask:
        word, category, _ = self.categories
        shape = len(self.lexicon), category.max(initial=0) + 1
        members = sparse.csr_array((np.ones(len(word), bool), (word, category)), shape)
        shared: NDArray[np.int64] = (members[first] * members[second]).sum(axis=1)
        return shared > 0
