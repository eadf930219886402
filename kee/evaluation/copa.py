"""COPA (Roemmele, Bejan and Gordon, 2011): which of two sentences is the premise's cause, or its effect?"""

from xml.etree.ElementTree import Element

from kee.errors import KeeError
from kee.evaluation.xml_files import attribute, text_of
from kee.problems import ChoiceProblem, Dataset

_QUESTIONS = {"cause": "What was the cause of this?", "effect": "What happened as a result?"}


def read_copa(root: Element) -> Dataset[ChoiceProblem]:
    problems, answers = [], []
    for number, item in enumerate(root.iter("item"), 1):
        name = attribute(item, "id") or str(number)
        kind = attribute(item, "asks-for").lower().replace("result", "effect")
        answer = attribute(item, "most-plausible-alternative")
        premise, *choices = (text_of(item.find(tag)) for tag in ("p", "a1", "a2"))
        if kind not in _QUESTIONS:
            raise KeeError(f'Item {name} asks for {kind!r}. Give asks-for="cause" or "effect".')
        if answer not in ("1", "2"):
            raise KeeError(f"Item {name} has the most-plausible-alternative {answer!r}. Give 1 or 2.")
        if not premise:
            raise KeeError(f"Item {name} has no premise. Give it a <p>.")
        problems.append(ChoiceProblem(name, premise, _QUESTIONS[kind], tuple(choices), kind))
        answers.append(int(answer) - 1)
    return Dataset(problems, answers)
