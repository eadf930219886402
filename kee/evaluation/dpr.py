"""Definite pronoun resolution (Rahman and Ng, 2012): blocks of sentence, pronoun, candidates and answer."""

import re
from itertools import groupby

from kee.errors import KeeError
from kee.problems import Dataset, PronounProblem

_BLOCK_LINES = 4
_START = re.compile(r"(?im)\A(?:.*\n){0,5}?.*\b(\w+)\b.*\n\s*\1[ \t]*\n\s*.+,.+$")


def is_dpr(start: str) -> bool:
    """Near the top, a line holds just one word of the line above it, and a list follows."""
    return _START.match(start) is not None


def read_dpr(text: str) -> Dataset[PronounProblem]:
    """The target is the first occurrence of the pronoun."""
    problems, answers = [], []
    for number, (line, block) in enumerate(_blocks(text), 1):
        if len(block) != _BLOCK_LINES:
            raise KeeError(
                f"The problem at line {line} has {len(block)} lines. "
                "Give four: the sentence, the pronoun, the candidates and the answer."
            )
        sentence, pronoun, listed, answer = block
        candidates = tuple(map(str.strip, listed.split(",")))
        word = rf"\b{re.escape(pronoun)}\b"
        found = re.search(word, sentence) or re.search(word, sentence, re.IGNORECASE)
        if not found:
            raise KeeError(f"Line {line} lacks the pronoun {pronoun!r} that is named below it. Correct one.")
        lowered = [candidate.lower() for candidate in candidates]
        if answer.lower() not in lowered:
            raise KeeError(f"The problem at line {line} has the answer {answer!r}. Give one of {listed!r}.")
        problems.append(PronounProblem(str(number), sentence, found[0], found.start(), candidates))
        answers.append(lowered.index(answer.lower()))
    return Dataset(problems, answers)


def _blocks(text: str) -> list[tuple[int, list[str]]]:
    """Each with its first line's number. Blank lines between whole problems may be missing."""
    blocks = []
    for filled, run in groupby(enumerate(map(str.strip, text.split("\n")), 1), lambda row: bool(row[1])):
        if filled:
            numbers, lines = zip(*run, strict=True)
            size = len(lines) if len(lines) % _BLOCK_LINES else _BLOCK_LINES
            blocks += [(numbers[i], list(lines[i : i + size])) for i in range(0, len(lines), size)]
    return blocks
