"""kee's own JSON format, for pronoun problems and for questions on stories, and WinoGrande's."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kee.errors import KeeError, prefixed
from kee.evaluation.json_records import Record, json_records
from kee.plain_text import PlainText, plain
from kee.problems import ChoiceProblem, Dataset, PronounProblem

BLANK = "_"


def read_json_lines(path: Path, encoding: str) -> Dataset[Any]:
    """The keys of the first object tell which kind of problem the file holds."""
    problems: list[Any] = []
    answers, build = [], None
    for record in json_records(path, encoding):
        build = build or _builder(record.values.keys())
        with prefixed(path):
            problem, answer = build(record)
        problems.append(problem)
        answers.append(answer)
    with prefixed(path):
        return Dataset(problems, answers)


def _builder(keys: Iterable[str]) -> Any:
    if {"pronoun", "offset"}.intersection(keys):
        return _pronoun
    if {"option1", "option2"}.intersection(keys):
        return _blank
    return _question if {"story", "question", "choices"}.intersection(keys) else _pronoun


def _pronoun(record: Record) -> tuple[PronounProblem, int]:
    text, pronoun = PlainText(_text(record, "text")), plain(_text(record, "pronoun"))
    offset = _number(record, "offset", "a whole number")
    candidates, answer = _choices(record, "candidates")
    # A wrong offset is refused in the terms of the text as it was saved.
    span = text.span_of(pronoun, offset)
    place = (text.text, text.text[slice(*span)], span[0]) if span else (text.saved, pronoun, offset)
    return PronounProblem(plain(record.name()), *place, candidates), answer


def _question(record: Record) -> tuple[ChoiceProblem, int]:
    story, question = (plain(_text(record, key)) for key in ("story", "question"))
    choices, answer = _choices(record, "choices")
    kind, scenario = (plain(str(record.values.get(key) or "")) for key in ("kind", "scenario"))
    return ChoiceProblem(plain(record.name()), story, question, choices, kind.lower(), scenario), answer


def _blank(record: Record) -> tuple[PronounProblem, int]:
    """WinoGrande (Sakaguchi and others, 2020). The blank stands as the pronoun."""
    sentence, *options = (plain(_text(record, key)) for key in ("sentence", "option1", "option2"))
    blanks = [blank.start() for blank in re.finditer(rf"\b{BLANK}\b", sentence)]
    if len(blanks) != 1:
        raise KeeError(f'{record.place} has {len(blanks)} blanks. Give its sentence one "{BLANK}".')
    answer = record.whole_number("answer")
    if type(answer) is not int or answer not in (1, 2):
        raise _lacking(record, "answer", "1 or 2, which WinoGrande's own test file does not have")
    return PronounProblem(plain(record.name("qid")), sentence, BLANK, blanks[0], tuple(options)), answer - 1


def _text(record: Record, key: str) -> str:
    value = record.values.get(key)
    if not isinstance(value, str):
        raise _lacking(record, key, "a string")
    if not plain(value):
        raise KeeError(f'{record.place} has an empty "{key}". Write it there.')
    return value


def _number(record: Record, key: str, meaning: str) -> int:
    value = record.whole_number(key)
    if type(value) is not int:
        raise _lacking(record, key, meaning)
    return value


def _choices(record: Record, key: str) -> tuple[tuple[str, ...], int]:
    choices = record.values.get(key)
    if not isinstance(choices, list) or not all(isinstance(choice, str) for choice in choices):
        raise _lacking(record, key, "a list of strings")
    meaning = f"the right one's index among the {key}, as a number from 0"
    if record.values.get("answer") in choices:  # "2" may be the third choice, or the one that says 2
        raise _lacking(record, "answer", meaning)
    return tuple(map(plain, choices)), _number(record, "answer", meaning)


def _lacking(record: Record, key: str, meaning: str) -> KeeError:
    return KeeError(f'{record.place} needs "{key}", {meaning}. Add or correct it.')
