"""WinoGrande (Sakaguchi and others, 2020): JSON Lines of a sentence with a blank, and two options."""

import re

from kee.errors import KeeError
from kee.evaluation.json_lines import json_objects
from kee.problems import Dataset, PronounProblem

BLANK = "_"
_TEXTS = ("sentence", "option1", "option2")


def is_winogrande(start: str) -> bool:
    return re.search(r'"option[12]"\s*:', start) is not None


def read_winogrande(text: str) -> Dataset[PronounProblem]:
    """The blank stands as the pronoun."""
    problems, answers = [], []
    for number, item in json_objects(text).items():
        for key in _TEXTS:
            if not isinstance(item.get(key), str):
                raise KeeError(f'Line {number} needs "{key}", a string. Add or correct it.')
        sentence, *options = (item[key] for key in _TEXTS)
        blanks = [blank.start() for blank in re.finditer(rf"\b{BLANK}\b", sentence)]
        if len(blanks) != 1:
            raise KeeError(f'Line {number} has {len(blanks)} blanks. Give its sentence one "{BLANK}".')
        answer = str(item.get("answer")).strip()
        if answer not in ("1", "2"):
            raise KeeError(
                f'Line {number} needs "answer", 1 or 2. Add it; WinoGrande\'s own test file has no answers.'
            )
        name = str(item.get("qID", number))
        problems.append(PronounProblem(name, sentence, BLANK, blanks[0], tuple(map(str.strip, options))))
        answers.append(int(answer) - 1)
    return Dataset(problems, answers)
