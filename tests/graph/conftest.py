import pyarrow as pa
import pytest

from kee.facts import SYNSET, make_facts


@pytest.fixture
def facts_file(tmp_path):
    """Rows such as "cat,IsA,pet" or "cat,IsA,pet,2", saved under a header."""

    def write(*rows):
        path = tmp_path / f"facts-{len(list(tmp_path.glob('facts-*')))}.csv"
        path.write_text("\n".join(["head,relation,tail,weight", *rows]), encoding="utf-8")
        return path

    return write


@pytest.fixture
def ingest(workspace, facts_file):
    return lambda kb, *rows: workspace.ingest(kb, facts_file(*rows))


@pytest.fixture
def edges(workspace):
    """What `kee query` sees, as sorted rows of the form that `ingest` takes."""
    query = "MATCH (a)-[r]->(b) RETURN a.name AS head, type(r) AS relation, b.name AS tail"
    return lambda: sorted(",".join(row.values()) for row in workspace.query(query))


@pytest.fixture
def ingest_wordnet(workspace):
    """A miniature: dog and hound share a synset, which is a canine, which is an animal."""

    def store():
        dog, canine, animal = (f"wn31:{name}.n.01" for name in ("dog", "canine", "animal"))
        senses = make_facts(
            ["dog", "hound", "canine", "animal"], "Sense", [dog, dog, canine, animal], tail_label=SYNSET
        )
        above = make_facts([dog, canine], "Hypernym", [canine, animal], head_label=SYNSET, tail_label=SYNSET)
        with workspace._connect() as graph:
            graph.replace("wordnet", pa.concat_tables([senses, above]), {})

    return store
