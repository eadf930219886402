"""Project Gutenberg's files, alone or joined end to end, as the books' own paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

_MARK = r"\*\*\* ?{}\s+OF\s+TH(?:E|IS)\s+PROJECT\s+GUTENBERG[^*]{{0,300}}\*\*\*"
_START, _END = map(_MARK.format, ("START", "END"))
_NAME = r"Project\s+Gutenberg"
_HEADER = rf"(?:The\s+)?{_NAME}.{{0,10000}}?{_START}|{_START}"
_LICENCE = (
    rf"(?:End\s+of\s+(?:the\s+)?{_NAME}[^*]{{0,300}})?{_END}"
    rf"(?:(?:(?!{_START}|{_END}).){{0,30000}}?about\s+new\s+eBooks\."
    rf"|(?=.{{0,1000}}Gutenberg).{{0,30000}}?(?={_START}|{_END}|\Z))?"
)
_OPENING = re.compile(rf"(?is).{{0,300}}?(?:{_HEADER})")
_BOILERPLATE = re.compile(rf"(?is)(?=[etp*])(?:{_LICENCE}|{_HEADER})")
_REACH = 1 << 16  # longer than any boilerplate
_HARD_WRAP = re.compile(r"(?<=\S)[^\S\n]*+\n[^\S\n]*+(?=\S)")


def is_book(start: str) -> bool:
    return "***" in start[:_REACH] and _OPENING.match(start) is not None


def licence_spans(text: str) -> list[tuple[int, int]]:
    """Where headers and licences stand in a whole text."""
    return [found.span() for found in _BOILERPLATE.finditer(text)] if is_book(text) else []


def book_text(pieces: Iterable[str]) -> Iterator[str]:
    """Without headers and licences, wherever the pieces cut them, and with wrapped lines joined."""
    text = ""
    for piece in chain(pieces, [None]):
        text += piece or ""
        safe = len(text)
        if piece is not None:
            safe = max(safe - _REACH, 0)
            safe = text.rfind("\n\n", max(safe - _REACH, 0), safe) + 1 or safe
        done = 0
        for found in _BOILERPLATE.finditer(text):
            if found.start() >= safe:
                break
            yield _HARD_WRAP.sub(" ", text[done : found.start()])
            done = found.end()
        yield _HARD_WRAP.sub(" ", text[done:safe])
        text = text[max(done, safe) :]
