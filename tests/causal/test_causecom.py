"""Reading cause-effect tables, and what the graph and the constraints make of them."""

import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kee.ingest.causecom import BUNDLED, ROLES, read_causecom

EDGES = """MATCH (a:Word)-[r:Causes]->(b:Word)
RETURN a.name AS cause, r.cause_role AS cause_role, b.name AS effect, r.effect_role AS effect_role,
       r.count AS count ORDER BY cause, count"""


def read(tmp_path, text):
    path = tmp_path / "pairs.txt"
    path.write_text(text, encoding="utf-8")
    return read_causecom(path).facts.to_pylist()


def test_roles_are_on_the_edges(engine, cli, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text(
        "cause\tcause_role\teffect\teffect_role\tcount\n"
        "find\tactive-positive\tpraise\tpassive-positive\t3\n"
        "find\tActive Negative\tpraise\tpassive_negative\t1\n"
    )
    assert cli.json("ingest", "--kb", "causecom", "--source", path)["facts"] == 2
    assert [tuple(row.values()) for row in cli.json("query", EDGES)] == [
        ("find", "active-negative", "praise", "passive-negative", 1),
        ("find", "active-positive", "praise", "passive-positive", 3),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "rain\tflood\t3\nwin\thappy\t1\n",
        "rain flood 3\nwin happy 1\n",
        "\ufeffCause;Effect;Count\r\n\r\nRain;Flood;3\r\nwin;happy;\r\n",
        "cause,effect,count\nｒａｉｎ,Flood.,３\n“win”,happy,1\n",
        "My pairs\n\ncount,effect,cause\n3,flood,rain\n1,happy,win\n",
        "cause,effect\nrain,flood\nrain,flood\nwin,happy\nrain,flood\n",
    ],
)
def test_plain_tables_are_read_as_people_save_them(tmp_path, text):
    facts = read(tmp_path, text)
    assert [(f["head"], f["tail"], f["count"], f["cause_role"]) for f in facts] == [
        ("rain", "flood", 3, ""),
        ("win", "happy", 1, ""),
    ]
    assert [f["weight"] for f in facts] == pytest.approx([3 / (3 + 9 / 4 + 1), 1 / (1 + 1 / 4 + 1)])


@pytest.mark.parametrize("count", ["1,500", "1.500", "1 500"])
def test_a_count_has_no_decimals(tmp_path, count):
    assert read(tmp_path, f"rain;flood;{count}\n")[0]["count"] == 1500


def test_a_mined_table_needs_no_header_and_keeps_its_strength(tmp_path):
    [fact] = read(tmp_path, "win\tactive-positive\thappy\tactive-negative\t2\t0.25\tAn example.\n")
    assert (fact["tail"], fact["effect_role"], fact["weight"]) == ("happy", "active-negative", 0.25)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cause,effect,count\nrain,flood,0\n", "line 2: the count"),
        ("cause,effect,count\nrain,flood,1.5\n", "line 2: the count"),
        ("cause,effect,count\nrain,,1\n", "line 2: the effect is missing"),
        ("cause,effect,count\nrain,_,1\n", "line 2: the effect '_' is no word"),
        ("cause,effect,strength\nrain,flood,-1\n", "line 2: the strength"),
        ("cause,cause_role,effect\nrain,middle,flood\n", "line 2: 'middle' is not a role"),
        ("effect,count\nflood,3\n", "line 1: the header should name cause and effect"),
        ("cause,effect,count\n", "holds no rows"),
    ],
)
def test_a_faulty_row_is_named(cli, tmp_path, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    assert message in cli.error("ingest", "--kb", "causecom", "--source", tmp_path / "pairs.csv")


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xyz"), st.integers(1, 10**9)), min_size=1))
def test_counts_add_up_and_strengths_lie_between_0_and_1(tmp_path_factory, rows):
    facts = read(tmp_path_factory.mktemp("table"), "".join(f"{a}\t{b}\t{n}\n" for a, b, n in rows))
    assert sum(fact["count"] for fact in facts) == sum(count for *_, count in rows)
    assert all(0 < fact["weight"] < 1 for fact in facts)


def test_the_bundled_table_is_small_holds_no_sentence_and_is_the_default(cli):
    assert BUNDLED.stat().st_size <= 2_000_000
    header, *rows = (line.split("\t") for line in lzma.decompress(BUNDLED.read_bytes()).decode().splitlines())
    assert header == ["cause", "cause_role", "effect", "effect_role", "count", "strength"]
    assert {row[1] for row in rows} == {row[3] for row in rows} == set(ROLES)
    assert ["win", "active-positive", "happy", "active-positive"] in [row[:4] for row in rows]
    assert cli.json("ingest", "--kb", "causecom")["facts"] == len(rows)


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_negated_pair_gives_no_constraint(cli, workspace, tmp_path, preset):
    verbs = ["win", "happy", "eat", "hungry", "slip", "fall", "rain", "flood"]
    (tmp_path / "corpus.txt").write_text((" ".join(verbs) + "\n") * 10)
    workspace.train(tmp_path / "corpus.txt", "none", epochs=1, threads=1)
    (tmp_path / "pairs.csv").write_text(
        "cause,cause_role,effect,effect_role,count\neat,active-negative,hungry,active-positive,9\n"
        + "".join(
            f"{cause},active-positive,{effect},active-positive,9\n"
            for cause, effect in (("win", "happy"), ("slip", "fall"), ("rain", "flood"))
        )
    )
    cli.text("ingest", "--kb", "causecom", "--source", tmp_path / "pairs.csv")
    cli.text("constraints", "--preset", preset, "--out", tmp_path / "constraints.txt")
    closer = {frozenset(line.split()[:2]) for line in (tmp_path / "constraints.txt").read_text().splitlines()}
    assert {"win", "happy"} in closer
    assert {"eat", "hungry"} not in closer
