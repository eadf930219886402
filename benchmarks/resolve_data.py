"""The labelled texts on which `salience` is fitted and scored."""

import re
from functools import cache
from pathlib import Path

from kee.catalogue import locate
from kee.evaluation.conll import MarkedText
from kee.evaluation.datasets import DataSource
from kee.evaluation.overlap import OverlapFilter
from kee.problems import PronounProblem
from kee.progress import SILENT
from kee.resolution.labelled import litbank_texts, problem_texts
from kee.solvers.salience.lexicon import entry
from kee.solvers.salience.pronouns import FAMILY
from kee.solvers.salience.tagging import usual_tag

PASSAGES = Path(__file__).with_name("resolve-passages.txt")
MARK = re.compile(rf"\[([^]]+)\](\d)|\b((?i:{'|'.join(FAMILY)}))(\d)")


def texts(name, guarded=False):
    """litbank-SPLIT, passages-SPLIT, or a pronoun set. `guarded` leaves out what overlaps a test set.

    A set's name may be followed by a space and "parted" or "mixed", for a copy changed in that way.
    """
    name, _, change = name.partition(" ")
    source, _, split = name.partition("-")
    if source == "litbank":
        return litbank_texts(locate("litbank"), split)
    if source == "passages":
        lines = [line for line in PASSAGES.read_text().splitlines() if not line.startswith("#")]
        return [passage(i, line) for i, line in enumerate(lines) if (i % 4 == 3) == (split == "tune")]
    found = problem_set(name, guarded)
    return list(filter(None, map({"parted": parted, "mixed": mixed}[change], found))) if change else found


@cache
def problem_set(name, guarded):
    dataset = DataSource(name, "utf-8", SILENT).problems(PronounProblem)
    found = problem_texts(OverlapFilter().problems(dataset) if guarded else dataset)
    return list(filter(None, map(with_pronoun, found)) if name.startswith("winogrande") else found)


def passage(number, line):
    text, mentions, read = "", {}, 0
    for mark in MARK.finditer(line):
        text += line[read : mark.start()]
        words, read = mark[1] or mark[3], mark.end()
        mentions[len(text), len(text) + len(words)] = mark[2] or mark[4]
        text += words
    return MarkedText(f"passage-{number}", text + line[read:], mentions)


def replaced(marked, start, end, words):
    def moved(at):
        return at + len(words) - (end - start) if at >= end else min(at, start)

    mentions = {(moved(first), moved(last)): entity for (first, last), entity in marked.mentions.items()}
    return MarkedText(marked.name, marked.text[:start] + words + marked.text[end:], mentions)


def with_pronoun(marked):
    """WinoGrande's blank as "it", "they", "he" or "she", where it is a subject."""
    blank = re.search(r"(?:\b([Tt]he) )?_(?= (?:was|is|were|are|had|has|did|does|\w+ed)\b)", marked.text)
    if not blank or len(marked.mentions) != 3 or max(marked.mentions)[1] != blank.end():
        return None
    right = marked.mentions[max(marked.mentions)]
    head = next(
        marked.text[slice(*span)] for span, entity in marked.mentions.items() if entity == right
    ).split()[-1]
    if blank[1]:
        pronoun = "they" if usual_tag(head.lower()) == "S" else "it" if entry(head).person < 5 else ""
    else:
        pronoun = "he" if entry(head).male > entry(head).female else "she" if entry(head).female else ""
    pronoun = pronoun.title() if marked.text[: blank.start()].endswith(". ") else pronoun
    return replaced(marked, *blank.span(), pronoun) if pronoun else None


def parted(marked):
    """Two sentences: "Ann thanked Mia. She helped" from "Ann thanked Mia because she helped"."""
    link = re.search(r",? (?:because|but|so|since|and) (?=(he|she|it|they)\b)", marked.text)
    if link and link.span(1) in marked.mentions:
        return replaced(replaced(marked, *link.span(1), link[1].title()), *link.span(), ". ")
    return None


def mixed(marked):
    """The wrong one of two names gives way to one of the other gender, so that agreement decides."""
    marked = (len(marked.text) % 2 and parted(marked)) or marked
    last = max(marked.mentions)
    other = {"he": "Susan", "she": "David"}.get(marked.text[slice(*last)].lower())
    wrong = [
        marked.text[slice(*span)]
        for span, entity in marked.mentions.items()
        if entity != marked.mentions[last]
    ]
    if not other or len(wrong) != 1 or not entry(wrong[0]).is_given_name:
        return None
    for match in reversed(list(re.finditer(rf"\b{wrong[0]}\b", marked.text))):
        marked = replaced(marked, *match.span(), other)
    return marked
