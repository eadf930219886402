"""Prose as it reads, whatever saved it, with offsets back into the text as it was saved."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import regex

from kee.gutenberg import licence_spans
from kee.text import normalise

_UNSEEN = r"\x1b\[[0-?]{0,40}[@-~]|[\u200b\u2060\ufeff\xad]|(?<![ \t\xa0])[ \t\xa0]++(?=[\r\n])|\r(?=\n)"
# Longer runs of marks are no writing, and take quadratic time to compose.
_DECOMPOSED = r"[^\p{M}\s]\p{M}{1,30}|[\u1100-\u1112][\u1161-\u1175]?[\u11a8-\u11c2]?"
_EDIT = regex.compile(f"(?P<unseen>{_UNSEEN})|{_DECOMPOSED}")
_SUSPECT = regex.compile(r"[^ -~]|\*\*\*")
_SPACES = str.maketrans("\r\xa0\u2007\u202f\0", "\n    ")
# A short line may be a heading, which ends its sentence.
_HARD_WRAP = regex.compile(r"\n(?<=[^\n]{40}\n)(?=[ \t]*+[^\n])")


class PlainText:
    """`text` has composed accents and plain spaces, and no hard wraps, colour codes or Gutenberg licence."""

    def __init__(self, saved: str) -> None:
        self.saved = self.text = saved
        self._saved_ends, self._plain_ends, self._plain_starts = [0], [0], [0]
        """Of each stretch that was replaced by a shorter one."""
        if _SUSPECT.search(saved):
            self.text = _HARD_WRAP.sub(" ", "".join(self._pieces()).translate(_SPACES))

    def _pieces(self) -> Iterator[str]:
        for start, end, plain in _edits(self.saved):
            kept = self.saved[self._saved_ends[-1] : start]
            self._plain_starts.append(self._plain_ends[-1] + len(kept))
            self._plain_ends.append(self._plain_starts[-1] + len(plain))
            self._saved_ends.append(end)
            yield kept + plain
        yield self.saved[self._saved_ends[-1] :]

    def inward(self, offset: int) -> int:
        last = max(bisect_right(self._saved_ends, offset) - 1, 0)
        return offset - self._saved_ends[last] + self._plain_ends[last]

    def outward(self, start: int, end: int) -> tuple[int, int]:
        """What was dropped at either edge stays outside."""
        before = bisect_right(self._plain_ends, start) - 1
        within = max(bisect_left(self._plain_starts, end) - 1, 0)
        return (
            start - self._plain_ends[before] + self._saved_ends[before],
            end - self._plain_ends[within] + self._saved_ends[within],
        )

    def readings(self, offset: int) -> Iterator[int]:
        """Where in `text` an offset may point: it may have been counted before an editor saved the text."""
        yield self.inward(offset)
        for form in ("NFC", "NFD"):
            yield PlainText(unicodedata.normalize(form, self.saved)).inward(offset)
        yield PlainText(self.saved.replace("\r\n", "\n")).inward(offset)

    def span_of(self, phrase: str, offset: int) -> tuple[int, int] | None:
        """In `text`, if the phrase is there, in any letter case."""
        wanted = plain(phrase)
        spans = ((start, start + len(wanted)) for start in self.readings(offset) if start >= 0)
        return next((at for at in spans if normalise(self.text[slice(*at)]) == normalise(wanted)), None)


def plain(text: str) -> str:
    return PlainText(text).text.strip()


def one_line(text: str) -> str:
    return " ".join(PlainText(text).text.split())


def _edits(saved: str) -> Iterator[tuple[int, int, str]]:
    read = 0
    for start, end in [*licence_spans(saved), (len(saved), len(saved))]:
        for found in _EDIT.finditer(saved, read, start):
            yield *found.span(), "" if found["unseen"] else unicodedata.normalize("NFC", found[0])
        yield start, (read := end), ""
