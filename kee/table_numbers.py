"""Numbers as spreadsheets in any country save them."""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

_NUMBER = re.compile(r"[-+−]?(\d++([.,．]\d*+|[ \u00a0\u202f']\d{3})*+|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}({}\d{{3}})+({}\d*)?$"
_BY_COMMAS, _BY_POINTS = _GROUPED.format(",", r"\."), _GROUPED.format(r"\.", ",")

Refuse = Callable[[pa.Array, pa.Array, str], None]
"""Raises for the first row marked, with its cell in place of the {} in the message."""


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def read_numbers(cells: pa.Array, name: str, whole: bool, mark: str | None, refuse: Refuse) -> pa.Array:
    """Whether a comma is a decimal mark is settled once, by `mark` or by the whole column.

    `mark` is None for a command that has no --decimal-mark.
    """

    def holding(pattern: str) -> pa.Array:
        return pc.match_substring_regex(plain, pattern)

    def ungrouped(pattern: str, separator: str) -> pa.Array:
        return pc.if_else(holding(pattern), pc.replace_substring(plain, separator, ""), plain)

    plain = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    plain = pc.replace_substring_regex(plain, r"[ '](\d{3})", r"\1")
    if whole:
        plain = pc.if_else(holding(r"^[1-9]\d{0,2}([.,]\d{3})+$"), _digits(plain), plain)
    if mark not in ("point", "comma"):
        mark = "comma" if pc.any(pc.and_not(holding(","), holding(_BY_COMMAS))).as_py() else mark
        if mark != "comma" and not pc.any(holding(r"\.|,.*,")).as_py():
            advice = "Say which with --decimal-mark comma or point." if mark else "Use a point, or nothing."
            refuse(holding(_BY_COMMAS), cells, "the comma in {} may mark decimals or thousands. " + advice)
    if mark == "comma":
        plain = pc.replace_substring(ungrouped(_BY_POINTS, "."), ",", ".")
    else:
        plain = ungrouped(_BY_COMMAS, ",")
    valid = holding(r"^[-+]?(\d{1,99}(\.\d*)?|\.\d+)([eE](-\d+|\+?0*\d{1,2}))?$")
    refuse(pc.invert(valid), cells, f"the {name} {{}} is not a number. Correct it.")
    return plain.cast(pa.float64())


def _digits(cells: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(cells, "[.,]", "")
