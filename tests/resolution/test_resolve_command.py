import dataclasses
import gzip
import json
import pickle

import pytest
from click.testing import CliRunner

from kee import KeeError
from kee.cli import main

TEXT = "Mary saw John. It rained. He waved."
RESOLVE = ("resolve", "--solver", "salience")
LINES = [
    {"id": "a", "text": TEXT},
    {"text": "", "offset": None},
    {
        "text": "Ann thanked Bob, for he had helped her.",
        "pronoun": "he",
        "offset": 21,
        "candidates": ["Ann", "Bob"],
    },
]


@pytest.fixture
def batch(tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text("\r\n\r\n".join(map(json.dumps, LINES)), encoding="utf-8-sig")
    return path


def test_json_is_the_twins_result(cli, resolve):
    printed = cli.json(*RESOLVE, TEXT)
    assert printed == dataclasses.asdict(resolve(TEXT))
    (pronoun,) = printed["pronouns"]
    assert (pronoun["text"], pronoun["start"], pronoun["end"]) == ("He", 26, 28)
    assert pronoun["antecedent"] == {"text": "John", "start": 9, "end": 13}
    assert pronoun["evidence"] and 0.5 < pronoun["confidence"] < 1
    assert printed["skipped"] == [{"text": "It", "start": 15, "end": 17}]


def test_the_terminal_shows_the_answer_and_its_reasons(cli):
    shown = cli.text(*RESOLVE, TEXT)
    assert (
        "[He] waved" in shown and "He at 26 -> John" in shown and "agreement: agrees in given name" in shown
    )
    assert cli.text(*RESOLVE, "--rewrite", TEXT) == "Mary saw John. It rained. John waved.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_and_stdin_keep_their_line_ends(cli, tmp_path, encoding):
    text = "Café 😀\r\n\r\nMary saw John.\r\nHe waved.\r\n"
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(text.encode(encoding)))
    piped = CliRunner().invoke(main, [*RESOLVE, "--json"], input=text.encode(encoding))
    assert (
        json.loads(piped.stdout)
        == cli.json(*RESOLVE, "--file", tmp_path / "a.txt.gz")
        == cli.json(*RESOLVE, text)
    )


def test_a_batch_gives_a_result_for_each_line(cli, batch):
    texts = cli.json(*RESOLVE, "--file", batch)["texts"]
    found = [(one["id"], [pronoun["antecedent"]["text"] for pronoun in one["pronouns"]]) for one in texts]
    assert found == [("a", ["John"]), ("3", []), ("5", ["Bob"])]
    piped = CliRunner().invoke(main, [*RESOLVE, "--batch", "--json"], input=batch.read_bytes())
    assert json.loads(piped.stdout)["texts"] == texts
    batch.write_text("")
    assert cli.json(*RESOLVE, "--file", batch) == {"texts": []}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "Line 6 is not a whole JSON object"),
        ('{"story": "Hi"}', 'line 6: It has no "text"'),
        ('{"text": 5}', 'line 6: "text" is 5'),
        ('{"text": "He left.", "candidates": "Tom"}', "a list of strings"),
        ('{"text": "He left.", "offset": 1}', "line 6: Offset 1 is not on"),
        ('{"text": "\\ud83d"}', "not characters"),
    ],
)
def test_a_bad_line_is_refused_before_any_result(cli, batch, line, message):
    batch.write_bytes(batch.read_bytes() + b"\n" + line.encode())
    assert message in cli.error(*RESOLVE, "--file", batch, "--json")


@pytest.mark.parametrize("text", ["", " \n", "😀", "No pronoun here.", "It is raining."])
def test_no_pronoun_gives_an_empty_result_and_needs_no_model(cli, text):
    assert cli.json("resolve", text)["pronouns"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--offset", 27), "Offset 27 is not on a third-person pronoun. The nearest is at 26"),
        (("--offset", -1, "--pronoun", "he"), "Offset -1 is not on 'he'"),
        (("--pronoun", "she"), "no third-person pronoun 'she'"),
        (("--candidate", "John"), "Give two or more"),
        (("--candidate", "John", "--candidate", "john"), "different"),
        (("--threshold", 2), "from 0 to 1"),
        (("--solver", "causal"), "Choose from"),
        (("--solver", "ussm"), "There is no model 'default'"),
        (("--file", "a.txt"), "Give TEXT, or else"),
    ],
)
def test_bad_input_gets_one_clear_line(cli, arguments, message):
    assert message in cli.error(*RESOLVE, TEXT, *arguments)


def test_a_file_that_cannot_be_read_is_named(cli, workspace, tmp_path, batch):
    assert "does not exist" in cli.error(*RESOLVE, "--file", tmp_path / "absent.txt")
    (tmp_path / "old.txt").write_bytes("Zoé lost her key.".encode("cp1252"))
    assert "--encoding" in cli.error(*RESOLVE, "--file", tmp_path / "old.txt")
    assert "Zoé" in cli.text(*RESOLVE, "--file", tmp_path / "old.txt", "--encoding", "cp1252")
    with pytest.raises(KeeError, match="resolve_files"):
        workspace.resolve(file=batch)


def test_an_offset_overrules_the_dummy_rule(resolve):
    result = resolve(TEXT, offset=15)
    assert ([one.text for one in result.pronouns], result.skipped) == (["It"], [])


def test_the_papers_solver_answers_on_raw_text(workspace, tmp_path):
    text = "Ann thanked Mia because she had helped."
    (tmp_path / "corpus.txt").write_text(f"{text}\n" * 50)
    workspace.train(tmp_path / "corpus.txt", kb="none", dim=8, epochs=1, threads=1, sample=0)
    (pronoun,) = workspace.resolve(text, solver="ussm", threshold=0).pronouns
    assert pronoun.antecedent.text in ("Ann", "Mia")


def test_the_spacy_component_works_on_a_blank_pipeline():
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("kee_resolver", config={"solver": "salience"})
    doc, empty = nlp.pipe([TEXT, ""])
    assert [(token.text, token._.antecedent.text) for token in doc if token._.antecedent] == [("He", "John")]
    assert (doc._.rewritten, empty._.pronouns) == ("Mary saw John. It rained. John waved.", [])
    assert doc.to_bytes()
    assert (
        pickle.loads(pickle.dumps(nlp.get_pipe("kee_resolver")))(nlp.make_doc(TEXT))._.pronouns
        == doc._.pronouns
    )
