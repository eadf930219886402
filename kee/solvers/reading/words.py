"""Sentences and their words, the same whether the text came as typed or already tokenised."""

import re

from kee.text import tokenise

_SENTENCE_END = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?]{1,9}[\"'”’)]{0,9}(?=\s|[A-Z][a-z ])|\n\s*\n"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:ca ?n't|cannot)\b", "can not"),
        (r"\bwo ?n't\b", "will not"),
        (r"n't\b|(?<=\bdid)nt\b|(?<=\bdo)nt\b|(?<=\bwas)nt\b", " not"),
        (r"\$\s*(\d(?:[\d.,]*\d)?)(?: dollars?)?", r"\1 dollars"),
        (r"(?<=\d):00\b", ""),
        (r"\b([ap])\.m\b", r"\1m"),
        (r"(?<=\d)(?=[a-z])(?!(?:st|nd|rd|th)\b)|['-]", " "),
    )
]
_DIGITS = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,4}(?:\.[0-9]+)?|[0-9]{1,15}(?:\.[0-9]+)?")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
_VALUES = dict(zip(f"{_SMALL} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True)) | _SCALES
_NAMES: dict[float, str] = {value: name for name, value in _VALUES.items()}


def sentences_of(story: str) -> list[str]:
    ends = [match.end() for match in _SENTENCE_END.finditer(story)]
    pieces = (story[start:end].strip() for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [piece for piece in pieces if piece]


def words_of(text: str) -> list[str]:
    """Each number has one spelling: "$20.00", "20 dollars" and "twenty dollars" are the same words."""
    text = text.lower().replace("’", "'")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    words: list[str] = []
    for word in tokenise(text):
        value = number_in(word)
        if value is None:
            words.append(word)
            continue
        if word in _VALUES and words and (joined := _joined(number_in(words[-1]), value)):
            value = joined
            words.pop()
        words.append(_NAMES.get(value) or f"{value:f}".rstrip("0").rstrip("."))
    return words


def number_in(word: str) -> float | None:
    if word[:1].isdigit() and _DIGITS.fullmatch(word):
        return float(word.replace(",", ""))
    return _VALUES.get(word)


def _joined(before: float | None, value: float) -> float | None:
    """As in "twenty five" and "three hundred"."""
    if not before:
        return None
    if value in _SCALES.values():
        return before * value if before < value else None
    return before + value if before >= 20 and before % (10 if value < 10 else 100) == 0 else None
