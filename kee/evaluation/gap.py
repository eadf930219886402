"""GAP (Webster and others, 2018): a table of Wikipedia passages, each with a pronoun and two names."""

import re
from pathlib import Path
from typing import Any

from kee.errors import KeeError, prefixed
from kee.plain_text import PlainText, plain
from kee.problems import Dataset, PronounProblem

_MARKS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def is_gap(start: str) -> bool:
    return re.search(r"(?i)pronoun[\W_]?offset|\b[ab][\W_]?coref\b", start) is not None


def read_gap(path: Path, encoding: str) -> Dataset[PronounProblem]:
    """The answer is None where the pronoun means neither name."""
    from kee.tables import Column, Sheet

    texts = [Column(name) for name in ("text", "pronoun", "a", "b")]
    marks = [Column(f"{name}-coref", f"{name}coref") for name in "ab"]
    offsets = [
        Column(f"{name}-offset", f"{name}offset", numeric=True, whole=True) for name in ("pronoun", "a", "b")
    ]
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
            text = PlainText(row["text"])
            (start, end), *spans = (_span(text, row, name) for name in ("pronoun", "a", "b"))
            place, pair = (text.text, text.text[start:end], start), (plain(row["a"]), plain(row["b"]))
            problems.append(PronounProblem(plain(row["id"] or str(number)), *place, pair, tuple(spans)))
            answers.append(_answer(row))
    return Dataset(problems, answers)


def _span(text: PlainText, row: dict[str, Any], name: str) -> tuple[int, int]:
    offset = row[f"{name}-offset"]
    if not offset.is_integer() or not (span := text.span_of(row[name], int(offset))):
        raise KeeError(
            f"the {name}-offset {offset:.15g} is not on {row[name]!r:.80}. Count characters from 0."
        )
    return span


def _answer(row: dict[str, Any]) -> int | None:
    cells = row["a-coref"], row["b-coref"]
    marks = [_MARKS.get(cell.lower()) for cell in cells]
    if None in marks or all(marks):
        raise KeeError(f"a-coref and b-coref are {cells}. Give TRUE or FALSE, and TRUE at most once.")
    return marks.index(True) if any(marks) else None
