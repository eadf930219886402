"""Only KeeError or a right result comes out of a parser. KEE_TEST_ROUNDS multiplies the cases."""

import json
import os
import re
import tomllib
import unicodedata
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from inputs.samples import SAMPLES

from kee import KeeError, Workspace
from kee.cli.app import as_json
from kee.evaluation.json_records import json_records
from kee.plain_text import PlainText
from kee.problems import Dataset, PronounProblem
from kee.workspace.recipe_text import read_toml

fuzzed = settings(max_examples=30 * int(os.environ.get("KEE_TEST_ROUNDS", 1)))
PIECES = [
    *"\n\r\t \"'\\,;:.=#()[]{}<>&|/_-~01é“”‘’\u0301\xa0\ufeff\x1b\x85İß😀",
    *("null", "true", "-1", "1e999", "nan", "9" * 30, "[]", "{}", '""', "\\ud800", "\\u0000", "&#0;", "&x;"),
    *(
        "<![CDATA[",
        "</text>",
        "#end",
        "#begin",
        "(1",
        "2)",
        "[fit]\n",
        "[[train]]\n",
        '"""',
        "1979-05-27",
        "a" * 300,
    ),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.integers(0, 3), st.sampled_from(["", *PIECES])), max_size=4
)
WORDS = """Tom Ann Zoe\u0301 he she it they his her their him them himself He She It 's 'll ’d n't the a dog
    and or of is was saw rained said that everyone Mr. Dr. U.S. ( ) , . ? ! -- " ' “ ” _ İ ß 😀 1,5
    boys http://a.b \u1112\u1161 \x1b[31m \x1b[0m \x1b \u0301 \xad \ufeff \0"""
PROSE = st.lists(
    st.tuples(
        st.sampled_from(WORDS.split()), st.sampled_from([" ", " ", " ", "", "\n", " \r\n", "\r\r", "\xa0"])
    ),
    max_size=30,
).map(lambda parts: "".join(word + gap for word, gap in parts))
VALUES = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.text(st.sampled_from("ab ,]}[{#/\\\"'“”‘’\xa0`=0")),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=5,
)


ANY_VALUE = st.sampled_from(
    [
        0,
        -1,
        2,
        10**30,
        0.5,
        True,
        "",
        " ",
        "all",
        "starter",
        "..",
        "a" * 300,
        "~x",
        "\0",
        [],
        [1],
        ["a", "a"],
        [[]],
    ]
) | st.dictionaries(st.sampled_from(["", "kb", "nkam", "dev", "source"]), VALUES, max_size=2)
PLACES = [
    "",
    "ingest.own.",
    "train.",
    "models.a.",
    "fit.",
    "fit.reader.",
    "evaluate.",
    "knowledge.a.",
    "published.",
]
KEYS = """note ingest train models fit evaluate seeds presets corpora knowledge published source corpus kb
    hold-out rules weights dim encoding solver solvers dataset datasets device dev shuffled starter"""


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(one)}" for key, one in value.items()) + "}"
    return json.dumps(value)


def edited(text, edits):
    """Each replaces a few of the text's words or marks."""
    parts = re.findall(r"\w+|\W", text)
    for place, length, piece in edits:
        at = place % max(len(parts), 1)
        parts[at : at + length] = [piece]
    return "".join(parts)


@pytest.mark.parametrize("name", SAMPLES)
@fuzzed
@given(edits=EDITS, cut=st.none() | st.none() | st.integers(0, 999))
def test_a_damaged_file(saved, name, edits, cut):
    text, read = SAMPLES[name]
    with suppress(KeeError):
        content = read(saved(edited(text, edits).encode()[:cut]))
        if isinstance(content, Dataset):
            as_json(content).encode()
            for problem, answer in zip(content.problems, content.answers, strict=True):
                assert answer is None or problem.choices[answer].strip()
                if isinstance(problem, PronounProblem):
                    assert problem.text[problem.offset :].startswith(problem.pronoun)


@fuzzed
@given(
    st.lists(st.dictionaries(st.sampled_from("abc"), VALUES), max_size=3),
    st.sampled_from([None, 1]),
    st.booleans(),
)
def test_valid_json_is_never_altered(saved, items, indent, as_array):
    dumped = [
        json.dumps(item, indent=indent, ensure_ascii=False) for item in ([items] if as_array else items)
    ]
    assert [record.values for record in json_records(saved("\n".join(dumped)), "utf-8")] == items


@fuzzed
@given(st.lists(VALUES, max_size=3))
def test_valid_toml_is_never_altered(saved, values):
    lines = (f"key{n} = {json.dumps(value, ensure_ascii=False)} # “{n}" for n, value in enumerate(values))
    text = "\n".join(lines)
    assert read_toml(saved(text), "utf-8") == tomllib.loads(text)


@fuzzed
@given(PROSE)
def test_each_plain_letter_maps_back_to_its_own(saved_text):
    text = PlainText(saved_text)
    for at, letter in enumerate(text.text):
        if letter.isalpha():
            start, end = text.outward(at, at + 1)
            assert unicodedata.normalize("NFC", saved_text[start:end]).startswith(letter)
            assert text.inward(start) == at


@fuzzed
@given(
    text=PROSE,
    candidates=st.none() | st.none() | st.lists(PROSE, max_size=3),
    asked=st.sampled_from([None, None, "_", "it", ".", " "]),
)
def test_any_text_is_resolved_and_rewritten(text, candidates, asked):
    try:
        result = Workspace().resolve(
            text, solver="salience", rewrite=True, threshold=0, candidates=candidates, pronoun=asked
        )
    except KeeError:
        assert candidates is not None or asked
        return
    json.dumps(result, default=vars, allow_nan=False)
    for pronoun in result.pronouns:
        assert 0 <= pronoun.confidence <= 1
        for one in (pronoun, *pronoun.candidates):
            assert one.start is None or text[one.start : one.end] == one.text
    first = min((one.start for one in result.pronouns if one.antecedent), default=len(text))
    assert result.rewritten.startswith(text[:first])


@pytest.mark.parametrize("name", ["pipeline", "grid"])
@fuzzed
@given(place=st.sampled_from(PLACES), key=st.sampled_from(KEYS.split()), value=ANY_VALUE)
@example(place="train.", key="hold-out", value="a" * 300)
def test_any_value_under_any_key_of_a_recipe(saved, name, place, key, value):
    text, read = SAMPLES[name]
    table = document = tomllib.loads(text)
    for section in place.split(".")[:-1]:
        table = table.setdefault(section, {})
    table[key] = value
    with suppress(KeeError):
        read(saved("\n".join(f"{key} = {as_toml(one)}" for key, one in document.items())))


@pytest.mark.parametrize("name", ["pronouns", "questions", "winogrande", "batch"])
@fuzzed
@given(place=st.integers(0, 5), value=ANY_VALUE | st.none() | PROSE)
def test_any_value_under_any_key_of_a_problem(saved, name, place, value):
    text, read = SAMPLES[name]
    item = json.loads(text.splitlines()[0])
    with suppress(KeeError):
        read(saved(json.dumps(item | {list(item)[place % len(item)]: value})))


@settings(max_examples=fuzzed.max_examples // 6)
@given(st.lists(st.tuples(PROSE, PROSE, st.lists(PROSE, min_size=2, max_size=3)), min_size=1, max_size=3))
def test_any_problems_are_scored_and_reported(saved, parts):
    items = [
        {"text": f"{left} it {right}", "pronoun": "it", "offset": len(left) + 1, "answer": 0}
        | {"candidates": [f"{name} a{number}" for number, name in enumerate(names)]}
        for left, right, names in parts
    ]
    path = saved("\n".join(map(json.dumps, items)))
    result = Workspace(path.with_name("empty")).evaluate("salience", path, report=path.with_name("page.html"))
    assert result.total == len(items)
    json.dumps([asdict(item) for item in result.items], allow_nan=False)
