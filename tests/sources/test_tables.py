import csv
import io

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from kee import KeeError
from kee.tables import Column, read_table
from kee.word_pairs import read_word_pairs

COLUMNS = (Column("left", "word1"), Column("right", "word2"), Column("score", "sim.*", numeric=True))
ROWS = [("café", "tea", 7.5), ("cat", "dog", 0.125)]
rewrites_one_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    "text",
    [
        "café,tea,7.5\ncat,dog,0.125",
        "café tea 7,5\n  cat   dog 0,125 \n",
        "\ufeffLEFT;Right;Score\r\ncafé;tea;7,5\r\n;;\r\ncat;dog;0,125\r\n",
        "Ratings, by us\n\nscore\tnote\tWord 2\tword_1\n7.5\t\ttea\tcafé\n0.125\ta, b\tdog\tcat\n",
        "sep=;\nRatings;;\nA;B;POS;Mean\ncafé;tea;N;7.5\ncat;dog;N;0.125\n",
        '# made today\n# score, left, right\n"7,5", "café", tea\n# checked\n"0,125", cat , dog\n',
        "sep=,\nleft,right,score,note\ncafé,tea,７.５,a;b\ncat,dog,0.125,c;d\n",
        "```\n| left | right | score |\n|---|---|--:|\n| café | tea | 7.5 |\n| cat | dog | 0.125 |\n```\n",
        ",left,right,score,\n,café,tea,7.5,\n,cat,dog,1.25e-1,\n",
        '#|left|right|score|note\r1|café|tea|+7.5|"two\rlines|here"\r2|cat|dog|.125|\r',
    ],
)
def test_tables_as_people_save_them(write, text):
    assert read_table(write(text), COLUMNS).rows() == ROWS


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [(["1,234", "0,5"], [1.234, 0.5]), (["1,234", "2.5"], [1234, 2.5]), (["1.234,5", "−2"], [1234.5, -2])],
)
def test_the_whole_column_settles_what_a_comma_means(write, cells, numbers):
    path = write("".join(f"a;b;{cell}\n" for cell in cells))
    assert read_table(path, COLUMNS).values["score"].to_pylist() == numbers


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rows"),
        ("left,right,score\n", "holds no rows"),
        ("a,b,1\n\nc,,2\n", "line 3: the right is missing"),
        ("a,b,n/a\nc,d,2\ne,f,3\n", "line 1: the score 'n/a' is not a number"),
        ("a,b,#DIV/0!\nc,d,2\n", "line 1: the score '#DIV/0!' is not a number"),
        ("a,b,about 1\nc,d,2\n", "line 1: the score 'about 1' is not a number"),
        ("a,b,1\nc,d,1 2\n", "line 2: the score '1 2' is not a number"),
        ("a,b,1\nc,d,1e999\n", "line 2: the score '1e999' is not a number"),
        ("cat,a;b,0.5\n", "may be parted by ';' or by ','"),
        ("a;b;1,234\nc;d;2\n", "line 1: the comma in '1,234'"),
        ("left,right,score\na,b,7,5\n", "line 2: '5' has no column"),
        ('a,b,1\n"c,d,2\ne,f,3\n', "line 2: a quotation mark"),
        ('a,b,1\n"c,d,2\n"e",f,3\n', "line 2: a quotation mark"),
        ("id,one,word2,score\nx,a,b,1\n", "line 1: the header should name"),
        pytest.param("a,b,1\n" + "," * 100_001, "line 2: over 100,000 characters", id="long row"),
    ],
)
def test_faults_name_their_line(write, text, message):
    with pytest.raises(KeeError, match=message):
        read_table(write(text), COLUMNS)


def test_a_quoted_cell_keeps_lines_that_look_like_comments(write):
    assert read_table(write('a,"b\n# c",1\n'), COLUMNS).rows() == [("a", "b\n# c", 1)]


def test_pairs_to_hold_out(write):
    assert read_word_pairs(write("Dr.,doctor\n")) == [("Dr.", "doctor"), ("dr", "doctor")]
    with pytest.raises(KeeError, match="line 2: the second column holds numbers"):
        read_word_pairs(write("word2,score\ntea,7.5\ndog,2\n"))


WORDS = st.from_regex(r"[a-zé][a-z ,;'\"#]{0,6}[a-z]", fullmatch=True)


@rewrites_one_file
@given(
    st.lists(st.tuples(WORDS, WORDS, st.floats(-1e6, 1e6)), min_size=1, max_size=6), st.sampled_from(",;\t|")
)
@example(rows=[("aa", "a;a", 0.0)], separator=",")
def test_what_a_csv_writer_saves_is_read_back(write, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("left", "right", "score"), *rows])
    assert read_table(write(text.getvalue()), COLUMNS).rows() == rows
