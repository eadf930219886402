import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kee.errors import KeeError
from kee.evaluation.datasets import DataSource
from kee.problems import ChoiceProblem
from kee.progress import SILENT

ANSWERS = '<answer correct="False" id="0" text="Tea"/><answer correct="True" id="1" text=" Milk "/>'
LINE = {"story": "I drank milk.", "question": "What?", "choices": ["Tea", "Milk", "Gin"], "answer": 1}


def question(answers=ANSWERS, attributes='id="2" text="What?" type="text"'):
    return f"<question {attributes}>{answers}</question>"


def instance(questions=None, story="I drank\n  milk.", name="7"):
    asked = question() if questions is None else questions
    content = f"<text>{story}</text><questions>{asked}</questions>"
    return f'<instance id="{name}" scenario="drinking">{content}</instance>'


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.xml"):
        (tmp_path / name).write_text(text)
        return DataSource(tmp_path / name, "utf-8", SILENT).problems(ChoiceProblem)

    return read


def test_mcscript_gives_unique_ids_kinds_and_scenarios(read):
    merged = question(attributes='id="2" text="Who did n\'t ?" type="positive-merged"')
    stories = instance() + instance("", name="8") + instance(merged, name="9") + instance()
    dataset = read(f'<?xml version="1.0" ?>\n<!DOCTYPE data SYSTEM "MCScript.dtd">\n<data>{stories}</data>')
    assert dataset.problems[0] == ChoiceProblem(
        "7-2", "I drank milk.", "What?", ("Tea", "Milk"), "text", "drinking"
    )
    assert [(each.id, each.kind) for each in dataset.problems[1:]] == [
        ("9-2", "positive-merged"),
        ("7-2#2", "text"),
    ]
    assert dataset.answers == [1, 1, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (instance(question(ANSWERS.replace("True", "False"))), "7-2 has no right answer"),
        (instance(question(ANSWERS.replace("False", "true"))), "7-2 has 2 right answers"),
        (instance(question(ANSWERS.replace("True", "Perhaps"))), "7-2 has an answer with correct='Perhaps'"),
        (instance(question('<answer correct="True" text="Tea"/>')), r"7-2 has the choices \['Tea'\]"),
        (instance(question(attributes='id="2"')), "7-2 has no question"),
        (instance(story=" "), "7-2 has no story"),
        (instance(question(ANSWERS.replace("Tea", "Tea & cake"))), "line 2, column 109"),
        (instance()[:-30], "well-formed XML"),
        (instance(""), "holds no problems"),
    ],
)
def test_bad_xml_names_the_item(read, content, message):
    with pytest.raises(KeeError, match=message):
        read(f"<data>{content}</data>")


def test_entities_reach_neither_files_nor_the_network(read, tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    (tmp_path / "private.txt").write_text("private")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/story"
        try:
            assert read(f'<!DOCTYPE data SYSTEM "{address}"><data>{instance()}</data>').answers == [1]
            for target in (address, (tmp_path / "private.txt").as_uri()):
                with pytest.raises(KeeError, match="never fetches"):
                    read(
                        f'<!DOCTYPE data [<!ENTITY e SYSTEM "{target}">]><data>{instance(story="&e;")}</data>'
                    )
        finally:
            server.shutdown()
    assert not asked


def test_json_lines_hold_questions(read):
    lines = [LINE, {**LINE, "id": 12, "answer": 2.0, "kind": "text", "scenario": None}]
    dataset = read("\r\n\r\n".join(map(json.dumps, lines)), "data.jsonl")
    assert [(each.id, each.kind, each.scenario) for each in dataset.problems] == [
        ("1", "", ""),
        ("12", "text", ""),
    ]
    assert dataset.answers == [1, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": None}, 'Line 2 needs "answer"'),
        ({"answer": 3}, "Problem 2 has the answer 3"),
        ({"choices": ["Tea"], "answer": 0}, "Problem 2 has the choices"),
        ({"choices": ["Tea", 4]}, 'Line 2 needs "choices"'),
        ({"story": " "}, 'Line 2 has an empty "story"'),
    ],
)
def test_bad_json_lines_name_the_item(read, change, message):
    with pytest.raises(KeeError, match=message):
        read(f"{json.dumps(LINE)}\n{json.dumps({**LINE, **change})}", "data.jsonl")


def test_an_unknown_entity_is_not_dropped_from_an_answer(cli, tmp_path):
    path = tmp_path / "stories.xml"
    path.write_text(
        '<!DOCTYPE data SYSTEM "absent.dtd"><data><instance id="7"><text>I ate.</text><questions>'
        '<question id="0" text="Where?"><answer correct="True" text="a caf&eacute;"/>'
        '<answer correct="False" text="home"/></question></questions></instance></data>'
    )
    assert "undefined entity" in cli.error("evaluate", "--solver", "reader", "--dataset", path)
