"""WordNet's database files, as NLTK and Princeton distribute them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from kee.archives import read_members
from kee.errors import KeeError
from kee.facts import (
    ANTONYM,
    CAUSES,
    FORM_OF,
    HYPERNYM,
    SENSE,
    SIMILAR_TO,
    SYNSET,
    WORD,
    Reading,
    make_facts,
    merge,
    normalised,
)
from kee.files import DEFAULT_ENCODING, decode, files_below, read_text, with_line_feeds

_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_TYPES = dict(zip("12345", "nvara", strict=True))
_FILES = (
    "index.sense",
    *(f"data.{name}" for name in _PARTS_OF_SPEECH.values()),
    *(f"{name}.exc" for name in _PARTS_OF_SPEECH.values()),
)

_BETWEEN_WORDS = {"!": ANTONYM, "+": "DerivedFrom", "\\": "PertainsTo"}
_BETWEEN_SYNSETS = {
    "@": HYPERNYM,
    "@i": "InstanceOf",
    "&": SIMILAR_TO,
    ">": CAUSES,
    "*": "Entails",
    ";c": "Category",
    "#p": "PartOf",
    "#m": "MemberOf",
    "%s": "MadeOf",
    "^": "AlsoSee",
    "$": "VerbGroup",
    "=": "Attribute",
}
_INVERSES = {"~", "~i", "-c", "%p", "%m", "#s"}

Row = tuple[str, str, str, float, int, str, str]
"""Head, relation, tail, weight, count, and the labels of the two ends."""


def find_wordnet(path: Path) -> Path:
    """The database at any depth of a folder, such as nltk_data; 3.1 where there are several."""
    files = files_below(path) if path.is_dir() else []
    found = [file for file in files if re.fullmatch(r"(?i)wordnet.*\.zip", file.name)]
    found += [file.parent for file in files if file.name.lower() == "data.noun"]
    return min(found, key=lambda place: ("wordnet31" not in place.name, place), default=path)


def read_wordnet(path: Path, encoding: str = DEFAULT_ENCODING) -> Reading:
    """`path` is a zip or tar archive, or the folder that holds the files."""
    skipped: Counter[str] = Counter()
    try:
        head, relation, tail, weight, count, head_label, tail_label = zip(
            *_rows(_read_files(path, encoding), skipped), strict=True
        )
        facts = make_facts(
            _spelled(head, head_label),
            relation,
            _spelled(tail, tail_label),
            weight=weight,
            count=count,
            head_label=head_label,
            tail_label=tail_label,
        )
    except (LookupError, ValueError, ArithmeticError) as error:
        raise KeeError(
            f"The WordNet in {path} is cut short or damaged ({error!r}). Get a whole copy."
        ) from None
    return merge(facts, skipped)


def _spelled(names: Sequence[str], labels: Sequence[str]) -> pa.Array:
    """Words normalised, and synsets' ids as they are."""
    column = pa.array(names, pa.string())
    return pc.if_else(pc.equal(pa.array(labels), WORD), normalised(column), column)


def _read_files(path: Path, encoding: str) -> dict[str, list[str]]:
    """The lines of each file that hold text."""

    def file_name(name: object) -> str:
        return PurePosixPath(str(name)).name.lower()

    if path.is_dir():
        texts = {
            file_name(file): read_text(file, encoding) for file in path.iterdir() if file_name(file) in _FILES
        }
    else:
        members = read_members(path, lambda name: file_name(name) in _FILES) or {}
        texts = {
            file_name(name): "".join(with_line_feeds(decode([content], f"{name} in {path}", encoding)))
            for name, content in members.items()
        }
    if missing := [name for name in _FILES if name not in texts]:
        raise KeeError(
            f"{path} is not a whole WordNet database: it lacks {missing[0]}. "
            "Name NLTK's wordnet31.zip, or a folder with index.sense and the data and .exc files."
        )
    return {name: list(filter(str.strip, text.split("\n"))) for name, text in texts.items()}


def _rows(files: dict[str, list[str]], skipped: Counter[str]) -> Iterator[Row]:
    senses = {}
    for key, offset, rank, tags in map(str.split, files["index.sense"]):
        lemma, _, kind = key.partition("%")
        senses[lemma, _SENSE_KEY_TYPES[kind[0]] + offset] = (int(rank), int(tags))
    version = "".join(re.findall(r"Word[Nn]et\s(\d+)\.?(\d*)", " ".join(files["data.noun"][:50]))[0])

    names, lemmas, pointers = {}, {}, {}
    for letter, name in _PARTS_OF_SPEECH.items():
        for line in files[f"data.{name}"]:
            if line[:1].isdigit():
                fields = line.partition(" | ")[0].split()
                synset, end = letter + fields[0], 4 + 2 * int(fields[3], 16)
                # An adjective may end in a note on its position, as "galore(ip)" does.
                words = lemmas[synset] = [word.lower().partition("(")[0] for word in fields[4:end:2]]
                names[synset] = f"wn{version}:{words[0]}.{fields[2]}.{senses[words[0], synset][0]:02}"
                pointers[synset] = fields[end + 1 : end + 1 + 4 * int(fields[end])]

    for synset, name in names.items():
        for word in dict.fromkeys(lemmas[synset]):
            rank_of_sense, count = senses[word, synset]
            yield word, SENSE, name, 1 / rank_of_sense, count, WORD, SYNSET
        for symbol, offset, letter, ends in zip(*[iter(pointers[synset])] * 4, strict=True):
            other = letter.replace("s", "a") + offset
            if symbol in _INVERSES:
                skipped["inverse of a kept pointer"] += 1
            elif symbol in _BETWEEN_SYNSETS:
                yield name, _BETWEEN_SYNSETS[symbol], names[other], 1.0, 1, SYNSET, SYNSET
            elif symbol in _BETWEEN_WORDS and ends != "0000":
                head, tail = lemmas[synset][int(ends[:2], 16) - 1], lemmas[other][int(ends[2:], 16) - 1]
                weight = 1 / max(senses[head, synset][0], senses[tail, other][0])
                yield head, _BETWEEN_WORDS[symbol], tail, weight, 1, WORD, WORD
            else:
                skipped["region, usage or participle pointer"] += 1

    for name in _PARTS_OF_SPEECH.values():
        for form, *bases in map(str.split, files[f"{name}.exc"]):
            yield from ((form, FORM_OF, base, 1.0, 1, WORD, WORD) for base in bases)
