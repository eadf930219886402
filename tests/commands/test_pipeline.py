import shutil

import pytest

from kee.catalogue import CATALOGUE
from kee.workspace.recipe import read_recipe

RECIPE = """
[ingest.thesaurus]
source = "thesaurus.csv"

[train]
corpus = "corpus.txt"
dim = 16
sample = 0
min_count = 1
threads = 1

[models.text-only]
kb = "none"

[models.default]
kb = "thesaurus"

[fit]
hidden = 4
epochs = 1
pairs = 40

[evaluate]
datasets = ["pairs.tsv", "starter"]
"""
KNOWLEDGE = 'kb = "thesaurus"\n'
INGEST = {"ingest thesaurus"}
WITH_KNOWLEDGE, TEXT_ONLY = ({f"train {model}", f"fit {model}"} for model in ("default", "text-only"))


@pytest.fixture
def write(project):
    def write_recipe(old="", new=""):
        assert old in RECIPE
        (project / "recipe.toml").write_text(RECIPE.replace(old, new, 1))
        return project / "recipe.toml"

    return write_recipe


def ran(result):
    return {f"{stage.stage} {stage.name}" for stage in result.stages if not stage.skipped}


def test_a_recipe_gives_the_scores_of_the_single_commands(cli, project, write):
    result = cli.json("pipeline", write())
    assert [(model["model"], model["kbs"], model["constraints"] > 0) for model in result["models"]] == [
        ("text-only", [], False),
        ("default", ["thesaurus"], True),
    ]
    options = ["--dim", 16, "--sample", 0, "--min-count", 1, "--threads", 1]
    cli.text("train", project / "corpus.txt", *options, "--model", "by hand")
    cli.text("fit", "--hidden", 4, "--epochs", 1, "--pairs", 40, "--model", "by hand")
    similarity = cli.json("evaluate", "--dataset", project / "pairs.tsv", "--model", "by hand")
    pronouns = cli.json("evaluate", "--dataset", "starter", "--model", "by hand")
    assert [(one["solver"], one["score"]) for one in result["scores"] if one["model"] == "default"] == [
        (None, similarity["spearman"]),
        ("combined", pronouns["accuracy"]),
    ]


def test_only_stages_whose_inputs_changed_run_again(workspace, project, write):
    def append(name, text):
        (project / name).write_text((project / name).read_text() + text)

    first = workspace.pipeline(write())
    assert ran(first) == INGEST | WITH_KNOWLEDGE | TEXT_ONLY
    again = workspace.pipeline(write())
    assert (ran(again), again.scores) == (set(), first.scores)
    append("thesaurus.csv", "pig,Synonym,hen\n")
    assert ran(workspace.pipeline(write())) == INGEST | WITH_KNOWLEDGE
    append("corpus.txt", "\nThe cat ate.")
    assert ran(workspace.pipeline(write())) == WITH_KNOWLEDGE | TEXT_ONLY
    next((workspace.path / "models/default").glob("model-*.safetensors")).write_text("damaged")
    assert ran(workspace.pipeline(write())) == {"train default"}
    assert ran(workspace.pipeline(write("hidden = 4", "hidden = 5"))) == {"fit default", "fit text-only"}
    assert ran(workspace.pipeline(write("dim = 16", "dim = 8"))) == WITH_KNOWLEDGE | TEXT_ONLY
    assert {path.name for path in (workspace.path / "models").iterdir()} == {"default", "text-only"}


def test_knowledge_keys_reach_the_constraints(workspace, project):
    def constrained(key):
        (project / "recipe.toml").write_text(RECIPE.partition("[models")[0] + key)
        assert "train default" in ran(workspace.pipeline(project / "recipe.toml"))
        items = workspace.evaluate(dataset=project / "pairs.tsv", causes=False).items
        return {item.first for item in items if item.in_constraints}

    (project / "mine.cypher").write_text("RETURN 'fish' AS head, 'meat' AS tail")
    assert constrained("") == {"cat"}
    assert constrained('hold-out = "pairs.tsv"') == constrained("weights = { synonym = 0 }") == set()
    assert constrained('rules = ["mine.cypher"]') == {"cat", "fish"}


def test_a_model_that_the_recipe_did_not_make_is_kept(workspace, project, write):
    workspace.train(project / "corpus.txt", "none", dim=8)
    own = workspace.vectors().fingerprint
    workspace.pipeline(write())
    assert workspace.vectors().fingerprint != own
    assert workspace.vectors(f"default-{own[:8]}").fingerprint == own


def test_paths_are_the_recipes_and_then_kee_datas(cli, project, write, tmp_path, monkeypatch):
    shutil.move(project / "corpus.txt", "corpus.txt")
    assert "corpus.txt is not at" in cli.error("pipeline", write())
    (tmp_path / "data/books").mkdir(parents=True)
    shutil.copy("corpus.txt", tmp_path / "data/books")
    monkeypatch.setenv("KEE_DATA", str(tmp_path / "data"))
    assert read_recipe(write()).models["default"].corpus == [tmp_path / "data/books/corpus.txt"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dim = 16", "dimm = 16", "[train]: Unknown key 'dimm'. Did you mean 'dim'?"),
        ("[evaluate]", "[evalute]", "Did you mean 'evaluate'?"),
        ("datasets", "dataset", "Did you mean 'datasets'?"),
        ("source", "sorce", "[ingest.thesaurus]: Unknown key 'sorce'"),
        (
            KNOWLEDGE,
            'holdout = "pairs.tsv"',
            "[models.default]: Unknown key 'holdout'. Did you mean 'hold-out'?",
        ),
        (KNOWLEDGE, 'kb = "thesarus"', "no knowledge base 'thesarus'"),
        (KNOWLEDGE, "weights = { Synonym = -1 }", "weight of Synonym"),
        (KNOWLEDGE, "weights = 2", "where a section belongs"),
        ("[ingest.thesaurus]", "[ingest]", "where a section belongs"),
        ('source = "thesaurus.csv"', "", "needs a source"),
        ("threads = 1", "threads = 0", "[train]: threads is 0"),
        ("dim = 16", 'dim = "16"', "dim is '16'"),
        ("dim = 16", "min-count = 2", "min-count is given twice"),
        ('"corpus.txt"', "[1]", "corpus is [1]"),
        ('corpus = "corpus.txt"', "", "names no corpus"),
        ('"corpus.txt"', "corpus.txt", "line 6"),
        ('"pairs.tsv"', '"pair.tsv"', "pair.tsv is not at"),
        ('"pairs.tsv"', '"corpus.txt"', "corpus.txt"),
        ("hidden = 4", 'dataset = "corpus.txt"', "CoNLL"),
        ("hidden = 4", 'device = "abacus"', "abacus"),
        ("[evaluate]", '[evaluate]\nsolvers = ["usm"]', "Did you mean 'ussm'?"),
        ("[evaluate]", '[evaluate]\nsolvers = ["causal"]', "causal answers none"),
        (RECIPE[RECIPE.index("[fit]") : RECIPE.index("datasets")], '[evaluate]\nsolvers = "nkam"\n', "[fit]"),
        ("[models.default]", '[models."../up"]', "cannot name a model"),
        (RECIPE, "", "nothing to do"),
    ],
)
def test_a_fault_is_named_before_any_work(cli, write, stored, old, new, message):
    assert message in cli.error("pipeline", write(old, new))
    assert not stored()


def test_the_full_recipe_names_only_what_kee_can_fetch():
    plan = read_recipe("full")
    step = plan.models["default"]
    names = [*step.corpus, *step.knowledge.hold_out, plan.fit.dataset, *plan.evaluate.datasets.values()]
    assert {*names, "conceptnet", "wordnet"} <= CATALOGUE.keys()
