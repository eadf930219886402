"""Definite pronoun resolution (Rahman and Ng, 2012): blocks of sentence, pronoun, candidates and answer."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kee.errors import KeeError, prefixed
from kee.files import whole_lines
from kee.limits import MAX_PROBLEM_CHARACTERS
from kee.plain_text import plain
from kee.problems import Dataset, PronounProblem
from kee.text import normalise

_BLOCK_LINES = 4
_TITLE_LINES = 2
# Enough to find the second problem where the first is faulty.
_SEARCHED_LINES = _TITLE_LINES + 2 * _BLOCK_LINES

Line = tuple[int, str]


def is_dpr(start: str) -> bool:
    ascii_only = re.sub(r"[^\0-~]", " ", start)
    return _first_block(list(islice(_filled(ascii_only), _SEARCHED_LINES))) is not None


def read_dpr(path: Path, encoding: str) -> Dataset[PronounProblem]:
    """The target is the first occurrence of the pronoun. Empty lines mean nothing."""
    rows = list(_filled("".join(whole_lines(path, encoding, MAX_PROBLEM_CHARACTERS))))
    title = _first_block(rows[:_SEARCHED_LINES]) or 0
    problems, answers = [], []
    for number, at in enumerate(range(title if title <= _TITLE_LINES else 0, len(rows), _BLOCK_LINES), 1):
        with prefixed(path):
            problem, answer = _problem(str(number), rows[at : at + _BLOCK_LINES])
        problems.append(problem)
        answers.append(answer)
    return Dataset(problems, answers)


def _filled(saved: str) -> Iterator[Line]:
    return ((number, line) for number, line in enumerate(map(plain, saved.split("\n")), 1) if line)


def _first_block(rows: list[Line]) -> int | None:
    """Where a line holds just one word of the line above it, and a list follows."""
    for at, ((_, sentence), (_, word), (_, listed)) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        if word.isalpha() and " " in sentence and _occurrence(word, sentence) and re.search(r"[,;]", listed):
            return at
    return None


def _occurrence(pronoun: str, sentence: str) -> re.Match[str] | None:
    word = rf"\b{re.escape(pronoun)}\b"
    fits = len(pronoun) < min(len(sentence), 100)
    return (re.search(word, sentence) or re.search(word, sentence, re.IGNORECASE)) if fits else None


def _problem(name: str, block: list[Line]) -> tuple[PronounProblem, int]:
    line, layout = block[0][0], "Give four: the sentence, the pronoun, the candidates and the answer."
    if len(block) != _BLOCK_LINES:
        raise KeeError(f"The problem at line {line} has {len(block)} lines. {layout}")
    sentence, pronoun, listed, answer = (text for _, text in block)
    if not (found := _occurrence(pronoun, sentence)):
        raise KeeError(
            f"Line {line} lacks the pronoun {pronoun!r:.40} that is named below it, or its problem has "
            f"too few or too many lines. {layout}"
        )
    candidates = tuple(map(str.strip, listed.split(";" if ";" in listed else ",")))
    spellings = list(map(normalise, candidates))
    if normalise(answer) not in spellings:
        raise KeeError(
            f"The problem at line {line} has the answer {answer!r:.80}. Give one of {listed!r:.200}."
        )
    problem = PronounProblem(name, sentence, found[0], found.start(), candidates)
    return problem, spellings.index(normalise(answer))
