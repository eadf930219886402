"""WordNet's database files, as NLTK and Princeton distribute them."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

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
from kee.files import reading

MAX_FILE_BYTES = 1 << 28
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
    found = [*path.rglob("wordnet*.zip"), *(file.parent for file in path.rglob("data.noun"))]
    return min(found, key=lambda place: ("wordnet31" not in place.name, place), default=path)


def read_wordnet(path: Path) -> Reading:
    """`path` is a zip file, or the folder that holds the files."""
    skipped: Counter[str] = Counter()
    try:
        head, relation, tail, weight, count, head_label, tail_label = zip(
            *_rows(_read_files(path), skipped), strict=True
        )
    except (LookupError, ValueError, ZeroDivisionError) as error:
        raise KeeError(
            f"The WordNet in {path} is cut short or damaged ({error!r}). Get a whole copy."
        ) from None
    facts = make_facts(
        _spelled(head, head_label),
        relation,
        _spelled(tail, tail_label),
        weight=weight,
        count=count,
        head_label=head_label,
        tail_label=tail_label,
    )
    return merge(facts, skipped)


def _spelled(names: Sequence[str], labels: Sequence[str]) -> pa.Array:
    """Words normalised, and synsets' ids as they are."""
    column = pa.array(names, pa.string())
    return pc.if_else(pc.equal(pa.array(labels), WORD), normalised(column), column)


def _read_files(path: Path) -> dict[str, str]:
    with reading(path):
        if path.is_dir():
            if all((path / name).is_file() for name in _FILES):
                return {name: (path / name).read_text(encoding="utf-8") for name in _FILES}
        else:
            with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as archive:
                members = {Path(member.filename).name: member for member in archive.infolist()}
                if all(members[name].file_size <= MAX_FILE_BYTES for name in _FILES):
                    return {name: archive.read(members[name]).decode() for name in _FILES}
    raise KeeError(
        f"{path} is not a whole WordNet database. "
        "Name NLTK's wordnet31.zip, or a folder with index.sense and the data and .exc files."
    )


def _rows(files: dict[str, str], skipped: Counter[str]) -> Iterator[Row]:
    senses = {}
    for key, offset, rank, tags in map(str.split, files["index.sense"].splitlines()):
        lemma, _, kind = key.partition("%")
        senses[lemma, _SENSE_KEY_TYPES[kind[0]] + offset] = (int(rank), int(tags))
    version = "".join(re.findall(r"Word[Nn]et (\d+)\.?(\d*)", files["data.noun"][:3000])[0])

    names, lemmas, pointers = {}, {}, {}
    for letter, name in _PARTS_OF_SPEECH.items():
        for line in files[f"data.{name}"].splitlines():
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
        for form, *bases in map(str.split, files[f"{name}.exc"].splitlines()):
            yield from ((form, FORM_OF, base, 1.0, 1, WORD, WORD) for base in bases)
