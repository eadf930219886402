"""MCScript (Ostermann and others, 2018) and MCScript2.0: stories, each with multiple-choice questions."""

from collections import Counter
from xml.etree.ElementTree import Element

from kee.errors import KeeError
from kee.evaluation.xml_files import attribute, text_of
from kee.problems import ChoiceProblem, Dataset

_RIGHT = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": False}


def read_mcscript(root: Element) -> Dataset[ChoiceProblem]:
    """Question ids restart in each story, so a problem's id is both: "12-3". A repeat of that is "12-3#2"."""
    problems, answers = [], []
    uses: Counter[str] = Counter()
    for story_number, instance in enumerate(root.iter("instance")):
        story, scenario = text_of(instance.find("text")), attribute(instance, "scenario")
        for number, question in enumerate(instance.iter("question")):
            name = f"{attribute(instance, 'id') or story_number}-{attribute(question, 'id') or number}"
            uses[name] += 1
            if uses[name] > 1:
                name += f"#{uses[name]}"
            asked, kind = attribute(question, "text"), attribute(question, "type").lower()
            if not story:
                raise KeeError(f"Problem {name} has no story. Give its <instance> a <text>.")
            if not asked:
                raise KeeError(f'Problem {name} has no question. Give its <question> a text="...".')
            choices = question.findall("answer")
            texts = tuple(attribute(choice, "text") for choice in choices)
            problems.append(ChoiceProblem(name, story, asked, texts, kind, scenario))
            answers.append(_right_answer(name, choices))
    return Dataset(problems, answers)


def _right_answer(problem: str, choices: list[Element]) -> int:
    marks = [attribute(choice, "correct") for choice in choices]
    for mark in marks:
        if mark.lower() not in _RIGHT:
            raise KeeError(f'Problem {problem} has an answer with correct={mark!r}. Give "True" or "False".')
    right = [index for index, mark in enumerate(marks) if _RIGHT[mark.lower()]]
    if len(right) != 1:
        found = f"{len(right)} right answers" if right else "no right answer"
        raise KeeError(f'Problem {problem} has {found}. Mark exactly one with correct="True".')
    return right[0]
