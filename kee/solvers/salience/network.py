"""The ranker's small network, and its shipped weights."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kee.bundled import DATA, REINSTALL
from kee.records import read_record
from kee.solvers.salience.features import RULES
from kee.vectors import Floats

WEIGHTS_FILE = DATA / "salience.json"


class Network(NamedTuple):
    hidden: Floats
    """(features, units)"""
    bias: Floats
    output: Floats

    def scores(self, rows: Floats) -> Floats:
        return np.asarray(np.maximum(rows @ self.hidden + self.bias, 0) @ self.output + rows @ RULES)


@cache
def shipped_network() -> Network:
    record = read_record(WEIGHTS_FILE, REINSTALL)
    return Network(*(np.array(record[name], np.float32) for name in Network._fields))
