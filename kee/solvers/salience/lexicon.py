"""What is known of single words: their usual tag, from TextBlob, and what they name, from WordNet."""

import lzma
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from kee.bundled import DATA

KINDS_FILE = DATA / "word-kinds.tsv.xz"
_NOUN_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "f"), ("ves", "fe"))
_IRREGULAR = {
    "children": "child",
    "people": "person",
    "folk": "person",
    "folks": "person",
    "mice": "mouse",
    "geese": "goose",
    "oxen": "ox",
    "brethren": "brother",
}


class Entry(NamedTuple):
    noun: int = 0
    """Tenths of the word's uses, as is `verb`."""
    verb: int = 0
    person: int = 0
    """Tenths of its uses as a noun, as are the next four."""
    animal: int = 0
    group: int = 0
    place: int = 0
    time: int = 0
    male: int = 0
    """How many lists of men's given names hold it."""
    female: int = 0

    @property
    def is_given_name(self) -> bool:
        return self.male + self.female > 0


def entry(word: str) -> Entry:
    """Letter case counts: "Bill" is not "bill"."""
    return _parsed(_entries().get(word, ""))


def singular(plural: str) -> str:
    stems = (plural.removesuffix(end) + other for end, other in _NOUN_ENDINGS if plural.endswith(end))
    return _IRREGULAR.get(plural) or next((stem for stem in stems if stem in _entries()), plural)


@cache
def usual_tags() -> dict[str, str]:
    """Brill's lexicon of Penn tags. Read as a file, since importing textblob loads all of NLTK."""
    path = distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    rows = map(str.split, Path(str(path)).read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2}


@cache
def _entries() -> dict[str, str]:
    return dict(line.split("\t") for line in lzma.decompress(KINDS_FILE.read_bytes()).decode().splitlines())


@cache
def _parsed(numbers: str) -> Entry:
    return Entry(*map(int, numbers.split()))
