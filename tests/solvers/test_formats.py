import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee import KeeError, catalogue
from kee.evaluation.datasets import DataSource
from kee.evaluation.dpr import is_dpr
from kee.evaluation.overlap import OverlapFilter
from kee.files import file_hash
from kee.problems import ChoiceProblem, Dataset, PronounProblem
from kee.progress import SILENT
from kee.solvers.mentions import Span
from kee.solvers.pairs import Pair, Passage

SENTENCE = "The kite with the long tail hit the fence because {} was too {}."
DPR = "".join(
    f"{SENTENCE.format('it', word)}\nit\nThe kite,the fence\n{answer}\n\n"
    for word, answer in (("heavy", "The kite"), ("tall", "the fence"))
)
GAP = [
    [
        "ID",
        "Text",
        "Pronoun",
        "Pronoun-offset",
        "A",
        "A-offset",
        "A-coref",
        "B",
        "B-offset",
        "B-coref",
        "URL",
    ],
    ["a", "Ida met Zoë, and she left.", "she", 17, "Ida", 0, "FALSE", "Zoë", 8, "TRUE", "x"],
    ["b", "Al told Bo of Cy; he is ill.", "he", 18, "Al", 0, "FALSE", "Bo", 8, "FALSE", "x"],
]


def blank(word="heavy", answer="1", **changes):
    item = {"qID": word, "sentence": SENTENCE.format("_", word), "option1": "kite", "option2": "fence"}
    return json.dumps({**item, "answer": answer, **changes}) + "\n"


def table(rows=GAP, separator="\t"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(text, **saved):
        (tmp_path / "data").write_text(text, **{"encoding": "utf-8", **saved})
        return DataSource(tmp_path / "data", "utf-8", SILENT).for_evaluation()

    return read


def test_dpr_points_at_the_word_and_not_into_another(read):
    dataset = read(DPR)
    assert dataset.problems[0].offset == SENTENCE.index("{}")
    assert (dataset.answers, dataset.twins) == ([0, 1], [(0, 1)])
    assert read(DPR.replace("\n\n", "\n")) == dataset


@given(st.lists(st.sampled_from(["It", "its", "bit", "é", "cat,", "it's", '"']), max_size=8))
def test_any_dpr_sentence_is_told(words):
    assert is_dpr(f"{' '.join(words)} it fell.\nit\na cat, a dog\nA dog")


def test_winogrande_twins_are_found_apart_and_lone_problems_are_not(read):
    lone = blank(sentence="Wind tore at both, and _ flapped.", answer=2)
    dataset = read(blank() + blank("light") + lone.replace("fence", "flag") + blank("tall", "2") + lone)
    assert (dataset.problems[0].pronoun, dataset.problems[0].id) == ("_", "heavy")
    assert (dataset.answers, dataset.twins) == ([0, 0, 1, 1, 1], [(1, 3)])


def test_gap_keeps_spans_and_neither(read):
    dataset = read(table())
    assert (dataset.problems[0].spans, dataset.answers) == (((0, 3), (8, 11)), [1, None])
    assert read("My sheet\n\n" + table([row[::-1] for row in GAP], ";").replace("TRUE", "true")) == dataset


@pytest.mark.parametrize("text", [DPR, blank(), table()], ids=["dpr", "winogrande", "gap"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(read, text, encoding):
    assert read("\n" + text, encoding=encoding, newline="\r\n") == read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DPR[:-12], "line 6 has 3 lines"),
        (DPR.replace("\nthe fence", "\nthe sky"), "answer 'the sky'"),
        (DPR.replace("it was too tall", "of that"), "Line 6 lacks the pronoun"),
        (blank() + blank(answer=""), 'Line 2 needs "answer"'),
        (blank(sentence="No blank."), "0 blanks"),
        (blank(option2=None), 'needs "option2"'),
        (table().replace("17", "16"), "line 2: the pronoun-offset 16 is not on 'she'"),
        (table().replace("FALSE", "TRUE"), "TRUE at most once"),
        (table().replace("B-offset", "Where"), "lacks some of GAP's columns"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(KeeError, match=message):
        read(text)


def test_a_set_is_taken_from_its_archive(tmp_path, monkeypatch):
    monkeypatch.setenv("KEE_DATA", str(tmp_path))
    with zipfile.ZipFile(tmp_path / "winogrande_1.1.zip", "w") as archive:
        archive.writestr("winogrande_1.1/dev.jsonl", blank())
    assert catalogue.locate("winogrande-dev").read_text() == blank()
    with pytest.raises(KeeError, match="damaged"):
        catalogue.locate("winogrande")


def test_of_two_files_with_one_name_the_catalogued_one_is_taken(tmp_path, monkeypatch):
    monkeypatch.setenv("KEE_DATA", str(tmp_path))
    for version in "ab":
        (tmp_path / version).mkdir()
        (file := tmp_path / version / "dev-data.xml").write_text(version)
    assert catalogue.in_data_folder(file.name, f"sha256:{file_hash(file)}") == file


def test_known_leaks_are_dropped_with_no_test_set_at_hand(read):
    leak = "Did Emma throw Janie a ball, or did she not?\nshe\nEmma,Janie\nEmma\n\n"
    guard = OverlapFilter()
    assert guard.problems(read(leak + DPR)).twins == [(0, 1)]
    assert (guard.dropped, guard.tests) == (1, [])


def test_what_overlaps_a_test_set_is_dropped_unless_that_is_the_training_set(read, tmp_path, monkeypatch):
    monkeypatch.setenv("KEE_DATA", str(tmp_path))
    (tmp_path / "test.c.txt").write_text(DPR)
    dataset = read(blank() + blank(sentence="A kite hit a fence, and _ broke."))
    assert OverlapFilter().problems(dataset).problems == dataset.problems[1:]
    assert OverlapFilter([tmp_path / "test.c.txt"]).problems(dataset).problems == dataset.problems
    with pytest.raises(KeeError, match="Every problem overlaps"):
        OverlapFilter().problems(read(blank()))

    near, far = (Pair(Span(at, at + 1), Span(0, 2), True) for at in (10, 100))
    document = Passage([*SENTENCE.split(), *["it"] * 100], [near, far])
    assert next(OverlapFilter().passages([document])).pairs == [far]


def test_a_story_is_dropped_if_copied_but_not_for_a_shared_phrase(tmp_path, monkeypatch):
    monkeypatch.setenv("KEE_DATA", str(tmp_path))
    story = " ".join(f"w{number}" for number in range(40))
    item = {"story": story, "question": "Why?", "choices": ["a", "b"], "answer": 0}
    (tmp_path / "test-data.xml").write_text(json.dumps(item))
    problems = [
        ChoiceProblem("", text, "Who?", ("a", "b")) for text in (story + " end", story[:40] + story[::-1])
    ]
    assert OverlapFilter().problems(Dataset(problems, [0, 1])).problems == problems[1:]


def test_problems_of_the_wrong_kind_are_refused():
    source = DataSource("starter", "utf-8", SILENT)
    assert source.problems(PronounProblem).twins == [(i, i + 1) for i in range(0, 60, 2)]
    with pytest.raises(KeeError, match="holds no questions"):
        source.problems(ChoiceProblem)
