"""The labelled texts on which `salience` is fitted and scored."""

import re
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

PASSAGES = Path(__file__).with_name("resolve-passages.txt")
MARK = re.compile(rf"\[([^]]+)\](\d)|\b((?i:{'|'.join(FAMILY)}))(\d)")


def texts(name, guarded=False):
    """litbank-SPLIT, passages-SPLIT, or a pronoun set. `guarded` leaves out what overlaps a test set."""
    source, _, split = name.partition("-")
    if source == "litbank":
        return litbank_texts(locate("litbank"), split)
    if source == "passages":
        lines = [line for line in PASSAGES.read_text().splitlines() if not line.startswith("#")]
        return [passage(i, line) for i, line in enumerate(lines) if (i % 4 == 3) == (split == "tune")]
    dataset = DataSource(name, "utf-8", SILENT).problems(PronounProblem)
    marked = problem_texts(OverlapFilter().problems(dataset) if guarded else dataset)
    return list(filter(None, map(with_pronoun, marked)) if source == "winogrande" else marked)


def passage(number, line):
    text, mentions, read = "", {}, 0
    for mark in MARK.finditer(line):
        text += line[read : mark.start()]
        words, read = mark[1] or mark[3], mark.end()
        mentions[len(text), len(text) + len(words)] = mark[2] or mark[4]
        text += words
    return MarkedText(f"passage-{number}", text + line[read:], mentions)


def with_pronoun(marked):
    """WinoGrande's blank as "it", "he" or "she", where one of them fits both options as a subject."""
    blank = re.search(r"(?:\b([Tt]he) )?_(?= (?:was|is|had|has|did|does|\w+ed)\b)", marked.text)
    options = {span: entity for span, entity in marked.mentions.items() if marked.text[slice(*span)] != "_"}
    if not blank or len(options) != 2 or any(end > blank.start() for _, end in options):
        return None
    heads = [marked.text[slice(*span)].split()[-1] for span in options]
    if blank[1]:
        fits = {"it" if not head.endswith("s") and entry(head).person < 5 else "" for head in heads}
    else:
        fits = {"he" if entry(head).male > entry(head).female else "she" for head in heads}
    if len(fits) > 1 or not (pronoun := fits.pop()):
        return None
    before = marked.text[: blank.start()]
    options[len(before), len(before) + len(pronoun)] = marked.mentions[blank.end() - 1, blank.end()]
    pronoun = pronoun.title() if before.endswith(". ") else pronoun
    return MarkedText(marked.name, before + pronoun + marked.text[blank.end() :], options)
