"""Files as people save them give what the clean file does."""

import json
import re
import unicodedata

import pytest
from click.testing import CliRunner
from inputs.samples import CONLL, DATASETS, PIPELINE, SAMPLES, read_dataset

from kee import KeeError
from kee.cli import main
from kee.evaluation.json_records import json_records
from kee.typed_code import plain_cypher
from kee.workspace.answering import _problem
from kee.workspace.recipe import read_recipe

JSON, XML, TOML = (
    ("pronouns", "questions", "winogrande"),
    ("winograd", "copa", "mcscript"),
    ("pipeline", "grid"),
)
PROSE = (
    "We saw José at the café, where the owner's dog slept all day by the door, and I\n"
    "left. He didn't wave.\n\nRenée lost her car.\n"
)
HEADER = "The Project Gutenberg eBook of Keys, his own\n\n*** START OF THE PROJECT GUTENBERG EBOOK KEYS ***\n"
LICENCE = (
    "*** END OF THE PROJECT GUTENBERG EBOOK KEYS ***\nGutenberg thanks Tom for his news about new eBooks."
)


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def curled(text):
    return re.sub(r'"([^"]*)"', r"“\1”", text)


def shouted(pattern):
    return lambda text: re.sub(pattern, lambda found: found[0].upper(), text)


def items(text):
    return [json.loads(line) for line in text.splitlines()]


FORMS = {
    "CRLF": (SAMPLES, lambda text: text.replace("\n", "\r\n")),
    "CR": (SAMPLES, lambda text: text.replace("\n", "\r")),
    "BOM": (SAMPLES, lambda text: text.encode("utf-8-sig")),
    "UTF-16": (SAMPLES, lambda text: text.replace("\n", "\r\n").encode("utf-16")),
    "UTF-16 BE": (SAMPLES, lambda text: f"\ufeff{text}".encode("utf-16-be")),
    "an empty first line": (SAMPLES, lambda text: f" \n{text}"),
    "padded lines": (SAMPLES, lambda text: text.replace("\n", " \n")),
    "empty rows": (SAMPLES.keys() - {"conll"}, lambda text: text.replace("\n", "\n\n")),
    "decomposed accents": (SAMPLES.keys() - {"batch"}, decomposed),
    "a title": (("dpr", "gap", "pairs"), lambda text: f"My problems, 2024\n\n{text}"),
    "a comment": ((*JSON, *TOML, "conll"), lambda text: f"# My problems\n{text}"),
    "a code fence": ((*JSON, *TOML, "gap", "pairs"), lambda text: f"```\n{text}```\n"),
    "curly quotes": ((*JSON, *TOML, "batch"), curled),
    "single curly quotes": (TOML, lambda text: re.sub(r'"([^"]*)"', r"‘\1’", text)),
    "no-break spaces": (
        (*JSON, *XML[:1], "dpr", "gap"),
        lambda text: re.sub(r"(?<=[a-z:]) ", "\xa0", text),
    ),
    "no-break spaces in code": (TOML, lambda text: text.replace(" = ", "\xa0=\xa0")),
    "keys in capitals": ((*JSON, "batch"), shouted(r'"\w+":')),
    "tags in capitals": (XML, shouted(r'</?[\w-]+|(?<= )(id|asks-for|text|correct)="')),
    "a header in capitals": (("gap", "pairs"), shouted(r"\A.*")),
    "marks in capitals": (("conll",), shouted(r"#\w+")),
    "a recipe in capitals": (TOML, shouted(r"(?m)^(?!one)\w+ =|\[(train|evaluate|published.*)]|true|paper")),
    "semicolons": (("dpr",), lambda text: re.sub(r",(?=\w)", "; ", text)),
    "a German sheet": (("pairs",), lambda text: text.replace(",", ";").replace(".", ",")),
    "decimal commas": (TOML, lambda text: text.replace("0.", "0,")),
    "backslashes": (TOML, lambda text: text.replace("/", "\\")),
    "doubled backslashes": (TOML, lambda text: text.replace("/", "\\\\")),
    "an array": ((*JSON, "batch"), lambda text: json.dumps(items(text), indent=2)),
    "indented objects": (JSON, lambda text: "\n".join(json.dumps(item, indent=2) for item in items(text))),
    "trailing commas": (JSON, lambda text: text.replace("}", ",},")),
    "numbers as text": ((*JSON[:2], "batch"), lambda text: re.sub(r": (\d+)", r': "\1"', text)),
    "a declared Latin-1": (XML, lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1")),
    "a stale declaration": (XML, lambda text: text.replace("UTF-8", "ISO-8859-1").encode("utf-8-sig")),
    "a namespace": (XML, lambda text: re.sub(r"\?>\n<([\w-]+)", r'?>\n<\1 xmlns="urn:x"', text)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_file(saved, form):
    names, change = FORMS[form]
    for name in sorted(names):
        text, read = SAMPLES[name]
        assert change(text) != text
        assert read(saved(change(text))) == read(saved(text)), name


@pytest.mark.parametrize("name", SAMPLES)
def test_an_unmarked_legacy_encoding_needs_its_option(saved, name):
    text, read = SAMPLES[name]
    with pytest.raises(KeeError, match="--encoding cp1252"):
        read(saved(text, "cp1252"))
    assert read(saved(text, "cp1252"), "cp1252") == read(saved(text))


@pytest.mark.parametrize(
    "name", ["answer", "evaluate", "experiment", "explain", "fit", "pipeline", "resolve"]
)
def test_each_command_that_reads_them_has_that_option(name):
    assert "encoding" in {option.name for option in main.commands[name].params}


def test_offsets_may_count_accents_either_way(saved):
    clean = DATASETS["pronouns"]
    recounted = clean.replace('"offset": 35', '"offset": 38')
    for text in (recounted, decomposed(recounted)):
        assert read_dataset(saved(text)).problems[0].offset == 35
    with pytest.raises(KeeError, match=r"offset 36 is not on the word 'she'\. The nearest is at 38"):
        read_dataset(saved(decomposed(clean.replace("35", "36"))))


def test_what_is_ambiguous_or_lost_is_refused(saved):
    numerals = {"story": "I ate one.", "question": "How many?", "choices": ["1", "2"], "answer": "1"}
    for name, text, message in (
        ("questions", json.dumps(numerals), "as a number from 0"),
        ("pronouns", json.dumps(items(DATASETS["pronouns"]))[:-1], "ends too soon"),
        ("dpr", DATASETS["dpr"].replace("she\n", ""), "Line 1 lacks the pronoun"),
        ("conll", CONLL.replace("(1)", "(1x"), "the last column"),
        ("pipeline", PIPELINE + "epochs = 1,000", "numbers like 300000"),
    ):
        with pytest.raises(KeeError, match=message):
            SAMPLES[name][1](saved(text))


def test_a_note_keeps_its_escapes_and_its_own_quotes(saved):
    assert read_recipe(saved(PIPELINE.replace("log", "“log” = 0,5"))).note == "Café\n“log” = 0,5"


def test_an_object_may_cross_the_readers_blocks(saved, monkeypatch):
    path = saved(json.dumps(items(DATASETS["pronouns"]), indent=1))
    whole = list(json_records(path, "utf-8"))
    monkeypatch.setattr("kee.files.BLOCK_BYTES", 7)
    assert list(json_records(path, "utf-8")) == whole
    assert [record.place for record in whole] == ["Item 1", "Item 2"]


PROSE_FORMS = {
    "CRLF": lambda text: text.replace("\n", " \r\n"),
    "decomposed accents": decomposed,
    "colour codes": lambda text: re.sub("José|He|Renée", "\x1b[1;32m\\g<0>\x1b[0m", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "soft hyphens": lambda text: text.replace("owner", "own\xader"),
    "hard wraps": lambda text: text.replace("dog ", "dog\n"),
    "Gutenberg": lambda text: HEADER + text + LICENCE,
}


@pytest.mark.parametrize("form", PROSE_FORMS)
def test_prose_is_resolved_as_the_clean_text_and_rewritten_in_place(workspace, saved, form):
    change = PROSE_FORMS[form]
    clean, result = (
        workspace.resolve(file=saved(text), solver="salience", rewrite=True, threshold=0)
        for text in (PROSE.replace("I\n", "I "), change(PROSE.replace("I\n", "I ")))
    )
    assert [one.confidence for one in result.pronouns] == [one.confidence for one in clean.pronouns]
    names = [one.antecedent for one in result.pronouns]
    assert [unicodedata.normalize("NFC", one.text) for one in names] == ["José", "Renée"]
    assert all(result.text[one.start : one.end] == one.text for one in (*names, *result.pronouns))
    assert result.rewritten == result.text.replace("He", "José").replace("lost her", "lost Renée's").replace(
        "lost\xa0her", "lost\xa0Renée's"
    )
    asked = workspace.resolve(result.text, solver="salience", offset=result.pronouns[1].start, threshold=0)
    assert asked.pronouns == result.pronouns[1:]
    assert _problem(change(PROSE), "Who?", "ab").story.split() == PROSE.split()


def test_colour_codes_reach_a_rewritten_file_but_not_the_listing(cli):
    text = "\x1b[31mTom\x1b[0m lost his key."
    assert (
        cli.text("resolve", "--solver", "salience", "--rewrite", text) == text.replace("his", "Tom's") + "\n"
    )
    assert "\x1b" not in cli.text("resolve", "--solver", "salience", text)


def test_a_story_on_stdin_is_decoded_as_a_file_is():
    asking = [
        "answer",
        "--story",
        "-",
        "--question",
        "Who?",
        "--choice",
        "a",
        "--choice",
        "b",
        "--solver",
        "elirf",
    ]
    latin = PROSE.encode("cp1252")
    assert "--encoding" in CliRunner().invoke(main, asking, input=latin).stderr
    for more, content in ((["--encoding", "cp1252"], latin), ([], PROSE.encode("utf-16"))):
        assert "no model" in CliRunner().invoke(main, asking + more, input=content).stderr


def test_typed_cypher_is_straightened_outside_its_strings():
    typed = "```cypher\n// Zoë’s\nRETURN\xa0‘cafe\u0301’, “it's”, 'say “hi”', `a ‘b’`\n```"
    assert plain_cypher(typed).strip() == '// Zoë’s\nRETURN "café", "it\'s", \'say “hi”\', `a ‘b’`'
