"""GAP (Webster and others, 2018): a table of Wikipedia passages, each with a pronoun and two names."""

import re
from pathlib import Path
from typing import Any

from kee.errors import KeeError, prefixed
from kee.problems import Dataset, PronounProblem

_MARKS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def is_gap(start: str) -> bool:
    return re.search(r"(?i)pronoun[\W_]?offset|\ba[\W_]?coref\b.*\bb[\W_]?coref\b", start) is not None


def read_gap(path: Path, encoding: str) -> Dataset[PronounProblem]:
    """The answer is None where the pronoun means neither name."""
    from kee.tables import Column, Sheet

    texts = [Column(name) for name in ("text", "pronoun", "a", "b")]
    marks = [Column(f"{name}-coref", f"{name}coref") for name in "ab"]
    offsets = [Column(f"{name}-offset", f"{name}offset", numeric=True) for name in ("pronoun", "a", "b")]
    needed = [*texts, *marks, *offsets]
    sheet = Sheet(path, encoding, spaces=False)
    header = sheet.header(needed)
    if not header or not all(any(map(column.is_headed, header[1])) for column in needed):
        names = ", ".join(column.name for column in needed)
        raise KeeError(f"{path} lacks some of GAP's columns. Its header should name {names}.")
    table = sheet.table([*needed, Column("id", required=False)])
    problems, answers = [], []
    for number, (line, row) in enumerate(zip(table.lines, table.values.to_pylist(), strict=True), 1):
        with prefixed(f"{path}, line {line}"):
            spans = tuple(_span(row, name) for name in "ab")
            place = row["text"], row["pronoun"], _span(row, "pronoun")[0]
            problems.append(PronounProblem(row["id"] or str(number), *place, (row["a"], row["b"]), spans))
            answers.append(_answer(row))
    return Dataset(problems, answers)


def _span(row: dict[str, Any], name: str) -> tuple[int, int]:
    start = int(row[f"{name}-offset"])
    end = start + len(row[name])
    if start < 0 or row["text"][start:end].lower() != row[name].lower():
        raise KeeError(f"the {name}-offset {start} is not on {row[name]!r}. Count characters from 0.")
    return start, end


def _answer(row: dict[str, Any]) -> int | None:
    cells = row["a-coref"], row["b-coref"]
    marks = [_MARKS.get(cell.lower()) for cell in cells]
    if None in marks or all(marks):
        raise KeeError(f"a-coref and b-coref are {cells}. Give TRUE or FALSE, and TRUE at most once.")
    return marks.index(True) if any(marks) else None
