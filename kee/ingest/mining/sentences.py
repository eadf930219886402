"""Choosing the few sentences that are worth parsing."""

import re
from functools import reduce
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kee.ingest.mining.cues import CONNECTIVES
from kee.limits import MAX_MINED_SENTENCE_CHARACTERS
from kee.text import plainly

_CUES = ["|".join(connective.cues) for connective in CONNECTIVES]
# A line of a printed page's width that stops short of a full stop was wrapped.
_WRAP = re.compile(
    r"\n(?:(?<=[^\n]{50}[^\n.!?\"]\n)(?<![^\n]{100}\n)\n?(?=[^\n])"
    r"|(?<=[^\n.!?]\n)\n?(?=and |so |because |for ))"
)
_QUESTION = r"""\?["')]*\s*$"""
_LOOKS_BACK = r"(?:As a result|As a consequence|Consequently|Therefore|Hence|For th(?:is|at) reason)\b(?! of)"
_CARRIES_ON = r"(?:and )?(?:for|so|because|since|therefore|thus|hence|consequently|as a result)\b"
_BOUNDARY = re.compile(
    rf"""[.!?;:\n](?:
        (?<=\n)
        | (?<=[;:])[ ](?!{_CARRIES_ON.replace(" ", "[ ]")})
        | (?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)(?<!\b(?:e\.g|i\.e)\.)
          ["')]*+[ ]++(?!{_LOOKS_BACK.replace(" ", "[ ]")})
    )""",
    re.VERBOSE,
)


class Selection(NamedTuple):
    candidates: list[str]
    sentences: int
    too_long: int


def select_sentences(text: str) -> Selection:
    """Clauses that a semicolon parts count as sentences, unless a connective joins them."""
    text = _WRAP.sub(" ", plainly(text).replace("\N{NO-BREAK SPACE}", " "))
    ends = [match.end() for match in _BOUNDARY.finditer(text)]
    pieces = pa.array([text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)])
    sentences = pieces.filter(pc.match_substring_regex(pieces, r"\pL"))
    short = sentences.filter(pc.less_equal(pc.utf8_length(sentences), MAX_MINED_SENTENCE_CHARACTERS))
    # One pattern of them all would outgrow RE2's cache of states, and run several times slower.
    lower = pc.utf8_lower(short)
    cued = short.filter(reduce(pc.or_, (pc.match_substring_regex(lower, cue) for cue in _CUES)))
    stated = cued.filter(pc.invert(pc.match_substring_regex(cued, _QUESTION)))
    return Selection(list(map(_tidy, stated.to_pylist())), len(sentences), len(sentences) - len(short))


def _tidy(sentence: str) -> str:
    """Without the marks of plain-text typography, or a first character that a spreadsheet would run."""
    return " ".join(sentence.replace("--", " — ").replace("_", "").split()).lstrip("=+-@ ")
