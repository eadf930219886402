import numpy as np
import pyarrow as pa
import pytest

from kee.embeddings.faruqui import retrofit_faruqui
from kee.embeddings.word_graph import Links
from kee.vectors import unit_rows

WORDS = ["sofa", "couch", "hot", "cold", "heart attack", "stone", "stove", *(f"word{n}" for n in range(40))]
KNOWLEDGE = "head,relation,tail\nsofa,Synonym,couch\nhot,Antonym,cold\nsettee,Synonym,sofa\nstony,IsA,stoat\n"


@pytest.fixture
def vector_file(write):
    def of(words=WORDS, seed=0, dim=16):
        matrix = np.random.default_rng(seed).normal(size=(len(words), dim)).astype(np.float32)
        lines = (
            f"{word.replace(' ', '_')} {' '.join(map(str, row))}\n"
            for word, row in zip(words, matrix, strict=True)
        )
        return write("".join(lines), f"vectors {seed}.txt")

    return of


@pytest.fixture
def plain(workspace, vector_file):
    workspace.retrofit(vector_file(), "none", model="plain")
    return workspace.vectors("plain")


@pytest.fixture
def knowledge(workspace, write):
    workspace.ingest("mine", write(KNOWLEDGE))


def test_vectors_stored_unchanged_export_as_they_came(cli, plain, vector_file, tmp_path):
    result = cli.json("export", "--model", "plain", "--format", "glove", "--out", tmp_path / "out.txt")
    assert (result["words"], result["dim"]) == (len(WORDS), 16)
    assert (tmp_path / "out.txt").read_text() == vector_file().read_text()


@pytest.mark.parametrize(
    ("format", "options"),
    [("word2vec", {}), ("word2vec-binary", {"binary": True}), ("glove", {"no_header": True})],
)
def test_gensim_loads_an_export(workspace, plain, tmp_path, format, options):
    from gensim.models import KeyedVectors

    out = workspace.export(tmp_path / "out.gz", format, model="plain").out
    loaded = KeyedVectors.load_word2vec_format(str(out), **options)
    assert np.array_equal(loaded["heart_attack"], plain.matrix[4])


def test_spacy_loads_an_export_and_kee_loads_spacys(workspace, plain, tmp_path):
    spacy = pytest.importorskip("spacy")
    from spacy.training.initialize import convert_vectors

    nlp = spacy.blank("en")
    convert_vectors(nlp, workspace.export(tmp_path / "out.txt", model="plain").out, truncate=0, prune=-1)
    assert np.array_equal(nlp.vocab["couch"].vector, plain.matrix[1])
    nlp.to_disk(tmp_path / "spacy model")
    workspace.retrofit(tmp_path / "spacy model", "none")
    assert workspace.vectors().words == WORDS
    assert np.array_equal(workspace.vectors().matrix, plain.matrix)


def test_the_projectors_files(workspace, plain, tmp_path):
    folder = workspace.export(tmp_path / "logs", "projector", model="plain").out
    assert (folder / "metadata.tsv").read_text().splitlines() == WORDS
    assert np.array_equal(np.loadtxt(folder / "vectors.tsv", np.float32, delimiter="\t"), plain.matrix)
    assert '"vectors.tsv"' in (folder / "projector_config.pbtxt").read_text()


def test_export_refusals(cli, plain, tmp_path):
    assert "Give --out" in cli.error("export", "--model", "plain")
    assert "not a regular file" in cli.error("export", "--model", "plain", "--out", tmp_path)
    assert "Neo4j" in cli.error("export", "--model", "plain", "--format", "graph")
    assert "no model" in cli.error("export", "--out", tmp_path / "out.txt")


def test_faruqui_agrees_with_the_papers_update_rule():
    random = np.random.default_rng(0)
    matrix, ends = random.normal(size=(30, 5)).astype(np.float32), random.integers(0, 25, (2, 40))
    words = list(map(str, range(30)))
    pairs = pa.table({"head": ends[0].astype(str), "tail": ends[1].astype(str), "weight": random.random(40)})
    own, expected = unit_rows(matrix), unit_rows(matrix)
    for row in list(range(30)) * 10:
        if near := list({*ends[0][ends[1] == row], *ends[1][ends[0] == row]} - {row}):
            expected[row] = (len(near) * own[row] + expected[near].sum(axis=0)) / (2 * len(near))
    assert np.allclose(retrofit_faruqui(matrix, Links.among(words, pairs)), expected, atol=2e-3)


@pytest.mark.parametrize("method", ["constraints", "faruqui", "numberbatch"])
def test_synonyms_draw_together_and_antonyms_do_not(cli, workspace, plain, knowledge, vector_file, method):
    assert cli.json("retrofit", vector_file(), "--method", method)["method"] == method
    vectors = workspace.vectors()
    assert vectors.cosine("sofa", "couch") > plain.cosine("sofa", "couch") + 0.2
    assert vectors.cosine("hot", "cold") < plain.cosine("hot", "cold") + 0.1
    assert vectors.matrix.any(axis=1).all()


@pytest.mark.parametrize("method", ["constraints", "faruqui", "numberbatch"])
def test_a_held_out_pair_is_not_used(cli, workspace, write, vector_file, method):
    from kee.constraint_pool import in_constraints

    workspace.ingest("mine", write("sofa, couch\nstone, stove\n"))
    cli.json("retrofit", vector_file(), "--method", method, "--hold-out", write("couch,sofa\n", "held.csv"))
    assert in_constraints(workspace.vectors(), [0, 5], [1, 6]).tolist() == [False, True]


def test_numberbatch_merges_sources_and_gives_graph_terms_vectors(cli, workspace, knowledge, vector_file):
    second = vector_file([*WORDS[1:], "extra"], seed=1, dim=8)
    result = cli.json("retrofit", vector_file(), second, "--method", "numberbatch")
    vectors = workspace.vectors()
    assert (result["dim"], result["added"]) == (16, 3)
    assert set(vectors.words) == {*WORDS, "extra", "settee", "stony", "stoat"}
    assert vectors.cosine("settee", "sofa") == pytest.approx(1)
    assert vectors.cosine("stony", "stone") == pytest.approx(1)  # no link reaches it, so its prefix decides


def test_unknown_words_get_the_mean_of_their_longest_prefix(workspace, plain, vector_file, write):
    workspace.retrofit(vector_file(), "none", add_words=write("The sofa stood. Zero!", "text.txt"))
    vectors = workspace.vectors()
    assert vectors.words == [*WORDS, "stood"]
    assert np.allclose(vectors.matrix[-1], plain.matrix[5:7].mean(axis=0))


def test_retrofit_refusals_leave_the_model(cli, workspace, plain, vector_file, write):
    def error(*arguments):
        return cli.error("retrofit", "--model", "plain", *arguments)

    assert "--kb none" in error(vector_file())
    workspace.ingest("mine", write(KNOWLEDGE))
    for method in ("constraints", "faruqui", "numberbatch"):
        assert "No fact applies" in error(vector_file(["eins", "zwei", "drei"], seed=2), "--method", method)
    assert "--method numberbatch" in error(vector_file(), vector_file())
    assert "does not exist" in error("absent.txt")
    assert workspace.vectors("plain").fingerprint == plain.fingerprint
