import pytest

from kee.ingest.settings import IngestSettings

FACTS = "head,relation,tail\ncat,IsA,pet\ncat,is a,pet\nB12,`) DELETE (,Crohn's\n"
EDGES = (
    "MATCH (a:Word)-[r]->(b:Word) RETURN a.name AS head, type(r) AS relation, b.name AS tail ORDER BY head"
)


def test_ingest_replace_and_remove(engine, cli, write):
    result = cli.json("ingest", "--kb", "Mine", "--source", write(FACTS))
    assert (result["kb"], result["rows"], result["facts"], result["skipped"]) == (
        "mine",
        3,
        2,
        {"duplicate": 1},
    )
    assert cli.json("query", EDGES)[0] == {"head": "b12", "relation": "`) DELETE (", "tail": "crohn's"}

    assert "1 facts kept: Synonym 1" in cli.text("ingest", "--kb", "mine", "--source", write("sofa, couch\n"))
    assert cli.json("query", EDGES) == [{"head": "couch", "relation": "Synonym", "tail": "sofa"}]

    assert cli.json("ingest", "--kb", "mine", "--remove")["removed"] == 1
    assert cli.json("stats")["facts"] == 0
    assert "no knowledge base 'mine'" in cli.error("ingest", "--kb", "mine", "--remove")


def test_a_bad_source_leaves_the_earlier_facts(cli, write, tmp_path):
    cli.json("ingest", "--kb", "mine", "--source", write(FACTS))
    for source, message in [
        (tmp_path / "absent.csv", "does not exist"),
        (tmp_path, "is a folder"),
        (write("", "empty.csv"), "holds no facts"),
        (write("alone\n", "one.txt"), "1 skipped as 'term with nothing beside it'"),
        (write(b"\x89PNG\0\0", "image.png"), "a picture"),
    ]:
        assert message in cli.error("ingest", "--kb", "mine", "--source", source)
    assert cli.json("stats")["facts"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--kb", "mine"], "needs a file"),
        (["--kb", "mine", "--remove", "--source", "a"], "takes no --source"),
    ],
)
def test_wrong_arguments(cli, arguments, message):
    assert message in cli.error("ingest", *arguments)


def test_an_ingest_is_current_until_its_source_or_settings_change(workspace, write):
    source = write(FACTS)
    assert not workspace.ingest_is_current("mine", source)
    workspace.ingest("mine", source)
    assert workspace.ingest_is_current("mine", write(FACTS, "copy.csv"))
    assert not workspace.ingest_is_current("mine", source, IngestSettings(cased=True))
    assert not workspace.ingest_is_current("mine", write(FACTS + "dog,IsA,pet\n"))
