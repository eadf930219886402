"""kee's own format for pronoun problems: one JSON object on each line."""

import json
from typing import Any

from kee.errors import KeeError
from kee.problems import Dataset, PronounProblem

_FIELDS = {
    "text": (str, "a string"),
    "pronoun": (str, "a string"),
    "offset": (int, "a whole number"),
    "candidates": (list, "a list of strings"),
    "answer": (int, "the index of the right candidate"),
}


def read_json_lines(text: str) -> Dataset[PronounProblem]:
    problems, answers = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            item = _checked(line, number)
            name = str(item.get("id", number))
            candidates = tuple(item["candidates"])
            problems.append(PronounProblem(name, item["text"], item["pronoun"], item["offset"], candidates))
            answers.append(item["answer"])
    return Dataset(problems, answers)


def _checked(line: str, number: int) -> dict[str, Any]:
    try:
        item = json.loads(line, parse_float=_whole_if_possible)
    except (ValueError, RecursionError):
        item = None
    if not isinstance(item, dict):
        raise KeeError(f"Line {number} is not a whole JSON object. Put one problem on each line.")
    for key, (kind, meaning) in _FIELDS.items():
        value = item.get(key)
        if type(value) is not kind or (isinstance(value, list) and any(type(v) is not str for v in value)):
            raise KeeError(f'Line {number} needs "{key}", {meaning}. Add or correct it.')
    return item


def _whole_if_possible(digits: str) -> int | float:
    """Data frames write 21 as 21.0."""
    number = float(digits)
    return int(number) if number.is_integer() else number
