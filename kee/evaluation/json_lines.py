"""kee's own format for pronoun problems and for questions on stories: one JSON object on each line."""

import json
from typing import Any

from kee.errors import KeeError
from kee.problems import ChoiceProblem, Dataset, PronounProblem

_Fields = dict[str, tuple[type, str]]
_PRONOUN: _Fields = {
    "text": (str, "a string"),
    "pronoun": (str, "a string"),
    "offset": (int, "a whole number"),
    "candidates": (list, "a list of strings"),
    "answer": (int, "the index of the right candidate"),
}
_QUESTION: _Fields = {
    "story": (str, "a string"),
    "question": (str, "a string"),
    "choices": (list, "a list of strings"),
    "answer": (int, "the index of the right choice"),
}


def read_json_lines(text: str) -> Dataset[Any]:
    """The keys of the first object tell which kind of problem the file holds."""
    items = json_objects(text)
    keys = next(iter(items.values()), {}).keys()
    asks = not keys & {"pronoun", "offset"} and keys & {"story", "question", "choices"}
    build = _question if asks else _pronoun
    problems: list[Any] = [build(item, number) for number, item in items.items()]
    return Dataset(problems, [item["answer"] for item in items.values()])


def json_objects(text: str) -> dict[int, dict[str, Any]]:
    """By the number of each one's line."""
    return {
        number: json_object(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    }


def _pronoun(item: dict[str, Any], number: int) -> PronounProblem:
    _check(item, number, _PRONOUN)
    name = str(item.get("id", number))
    return PronounProblem(name, item["text"], item["pronoun"], item["offset"], tuple(item["candidates"]))


def _question(item: dict[str, Any], number: int) -> ChoiceProblem:
    _check(item, number, _QUESTION)
    for key in ("story", "question"):
        if not item[key].strip():
            raise KeeError(f'Line {number} has an empty "{key}". Write it there.')
    name = str(item.get("id", number))
    kind, scenario = (str(item.get(key) or "").strip() for key in ("kind", "scenario"))
    return ChoiceProblem(
        name, item["story"], item["question"], tuple(item["choices"]), kind.lower(), scenario
    )


def json_object(line: str, number: int) -> dict[str, Any]:
    try:
        item = json.loads(line, parse_float=_whole_if_possible)
    except (ValueError, RecursionError):
        item = None
    if not isinstance(item, dict):
        raise KeeError(f"Line {number} is not a whole JSON object. Put one problem on each line.")
    return item


def _check(item: dict[str, Any], number: int, fields: _Fields) -> None:
    for key, (kind, meaning) in fields.items():
        value = item.get(key)
        if type(value) is not kind or (isinstance(value, list) and any(type(v) is not str for v in value)):
            raise KeeError(f'Line {number} needs "{key}", {meaning}. Add or correct it.')


def _whole_if_possible(digits: str) -> int | float:
    """Data frames write 21 as 21.0."""
    number = float(digits)
    return int(number) if number.is_integer() else number
