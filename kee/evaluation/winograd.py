"""The XML of the Winograd Schema Challenge: PDP-60 and the schema collection."""

import re
from xml.etree.ElementTree import Element

from kee.errors import KeeError
from kee.evaluation.xml_files import text_of
from kee.problems import Dataset, PronounProblem


def read_schemas(root: Element, limit: int | None = None) -> Dataset[PronounProblem]:
    problems, answers = [], []
    for number, schema in enumerate(list(root.iter("schema"))[:limit], 1):
        before, pronoun, after = (text_of(schema.find(f"text/{tag}")) for tag in ("txt1", "pron", "txt2"))
        label = text_of(schema.find("correctanswer")).rstrip(". ").upper()
        if not re.fullmatch("[A-Z]", label) or not pronoun:
            raise KeeError(f"Problem {number} lacks a pronoun or a letter for its answer. Add it.")
        before += " " if before else ""
        space = "" if after[:1] in ".,;:!?'’" else " "
        candidates = tuple(map(text_of, schema.findall("answers/answer")))
        text = before + pronoun + space + after
        problems.append(PronounProblem(str(number), text, pronoun, len(before), candidates))
        answers.append(ord(label) - ord("A"))
    return Dataset(problems, answers)
