import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee import KeeError
from kee.evaluation.conll import read_conll
from kee.solvers.plain_mentions import Stretch
from kee.solvers.self_made import hide_repeats, self_made_pairs
from kee.solvers.settled_pronouns import settled_pronouns

STORY = "Ann:(0(1) 's dog:0) bit Bob:(2) . / It:(0) ran . / Rain fell . / He:(2) did n't . / It:(0) hid ."
PAIRS = [
    ("It", "Ann's", False),
    ("It", "Ann's dog", True),
    ("It", "Bob", False),
    ("He", "It", False),
    ("It", "He", False),
]


def conll(story=STORY, layout="litbank"):
    lines = ["#begin document (story); part 000"]
    for sentence in story.split(" / "):
        for number, entry in enumerate(sentence.split()):
            word, _, marks = entry.partition(":")
            if layout == "litbank":
                lines.append(
                    "\t".join(["story", "0", str(number), word, *"_" * 8, marks.replace("0(", "0|(")])
                )
            else:
                lines.append(
                    f"nw/story   0  {number}  {word}  NN  (NP*)  -  -  -  -  (ARG1*)  {marks or '-'}"
                )
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


def worded(passages):
    return [
        (" ".join(words[slice(*pronoun)]), " ".join(words[slice(*candidate)]), same)
        for words, pairs in passages
        for pronoun, candidate, same in pairs
    ]


@pytest.mark.parametrize("layout", ["litbank", "ontonotes"])
def test_pronouns_are_paired_with_mentions_within_three_sentences(tmp_path, layout):
    (tmp_path / "story").write_text(conll(layout=layout), encoding="utf-16", newline="\r\n")
    passages = list(read_conll(tmp_path / "story", "utf-8"))
    assert sorted(worded(passages)) == sorted(PAIRS)
    assert "didn't" in [word for passage in passages for word in passage.words]


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_folders_and_archives_give_each_document_once(tmp_path, packing):
    path = tmp_path / "data"
    (path / "deep").mkdir(parents=True)
    for name in ("a.conll", "deep/b.v4_gold_conll", "deep/b.v4_auto_conll"):
        (path / name).write_text(conll())
    (path / "README").write_text("Not data.")
    if packing:
        path = tmp_path / shutil.make_archive(str(tmp_path / "packed"), packing, path)
    assert sorted(worded(read_conll(path, "utf-8"))) == sorted(PAIRS * 2)


@pytest.mark.parametrize("packing", ["zip", "gztar", "tar"])
def test_a_truncated_archive_is_refused(tmp_path, packing):
    (tmp_path / "data").mkdir()
    for number in range(20):
        (tmp_path / "data" / f"{number}.conll").write_text(conll())
    path = tmp_path / shutil.make_archive(str(tmp_path / "packed"), packing, tmp_path / "data")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 7])
    with pytest.raises(KeeError, match="packed"):
        list(read_conll(path, "utf-8"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conll().removesuffix("#end document\n"), "cut short"),
        (conll("Ann:0) ran"), "line 2: mention 0 ends but never began"),
        (conll("Ann:(0 ran"), "ends within a mention"),
        ("Just some prose, in a file of text.", "line 1: this is not a row"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    (tmp_path / "a.conll").write_text(text)
    with pytest.raises(KeeError, match=message):
        list(read_conll(tmp_path / "a.conll", "utf-8"))


def test_a_repeated_name_or_noun_is_hidden(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("Once Mr. Gray met Ida by the gate of the farm.\nThen Ida shut the old gate and left.")
    passages = list(self_made_pairs([path], "utf-8", 100, lambda made: None, hide_repeats))
    assert [pair[1:] for pair in worded(passages)] == [
        ("Ida", True),
        ("Mr Gray", False),
        ("the gate", True),
        ("the farm", False),
    ]
    assert passages[0].words.count("Ida") == 1
    assert passages[1].words[-4:] == ["shut", "it", "and", "left"]


def test_files_share_the_limit(corpus, tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("the cow and the ram and " * 100)
    pairs = worded(self_made_pairs([corpus, other], "utf-8", 60, lambda made: None, hide_repeats))
    assert 58 <= len(pairs) <= 60
    assert sum(candidate in ("the cow", "the ram") for _, candidate, _ in pairs) == 30


def test_a_pronoun_that_gender_settles_gives_pairs_that_gender_cannot():
    text = "It rained. Then Mr. Gray met the girl. She took his hat, and he thanked her."
    passages = list(settled_pronouns(Stretch(text, set())))
    assert [name for _, name, same in worded(passages) if same] == [
        "the girl",
        "Mr Gray",
        "Mr Gray",
        "the girl",
    ]
    assert {" ".join(words[6:]).lower() for words, _ in passages} == {
        "she took her hat and she thanked her",
        "he took his hat and he thanked him",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Then Mr. Gray met the boy and the girl. He left.",
        "Then he told Mr. Gray of the girl, and he left.",
        "Then Mr. Gray met the girl. Rain fell. Wind blew. He left.",
    ],
)
def test_a_pronoun_that_could_mean_someone_else_gives_none(text):
    assert not list(settled_pronouns(Stretch(text, set())))


PARTS = ["the", "cat", "the girl", "Ida", "Al's", "Mr.", "Mr. Gray", "he", "her", "and", ".", "“"]


@pytest.mark.parametrize("make", [hide_repeats, settled_pronouns])
@given(st.lists(st.sampled_from(PARTS), max_size=60))
def test_each_made_passage_has_one_right_candidate_before_its_pronoun(make, parts):
    for words, pairs in make(Stretch(" ".join(parts), set())):
        assert sum(pair.same for pair in pairs) == 1 < len(pairs)
        assert all(0 <= c.start < c.end <= p.start < len(words) for p, c, _ in pairs)
