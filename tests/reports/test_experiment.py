import csv
import json
import time
from collections import Counter

import pytest

from kee.evaluation.report.grid_tables import Table
from kee.evaluation.report.table_formats import as_latex, as_markdown
from kee.facts import make_facts
from kee.graph.shuffling import shuffled
from kee.workspace.experiment_recipe import read_grid

CONTROLLED = '[knowledge]\nplain = "none"\nown = "own"\nshuffled = { kb = "own", shuffled = true }\n'


def rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_grid_gives_what_its_commands_would(cli, workspace, study, tmp_path):
    recipe = study(
        CONTROLLED + "[fit]\nhidden = 2\nepochs = 1\ndataset = 'starter'", solvers='"ussm", "combined"'
    )
    result = cli.json("experiment", recipe, "--out", tmp_path / "out")
    assert result == json.loads((tmp_path / "out" / "results.json").read_text())
    assert (len(result["cells"]), len(result["scores"])) == (6, 9)
    assert {one["file"] for one in result["inputs"]} >= {"one.txt", "own.csv", "items.jsonl", "pairs.tsv"}
    files = "cells differences.csv items.csv report.html results.json tables.csv tables.md tables.tex"
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == files.split()

    scores = {(score["solver"], score["knowledge"]): score for score in result["scores"]}
    workspace.ingest("own", tmp_path / "own.csv")
    workspace.train(tmp_path / "one.txt", dim=8, epochs=2, seed=2, threads=1)
    workspace.fit("nkam", "starter", hidden=2, epochs=1, seed=2)
    accuracy = workspace.evaluate("combined", tmp_path / "items.jsonl").accuracy
    assert scores["combined", "own"]["by_seed"]["2"] == accuracy
    spearman = workspace.evaluate(dataset=tmp_path / "pairs.tsv").spearman
    assert scores["vectors", "own"]["by_seed"]["2"] == pytest.approx(spearman)
    contrasts = {one["against"]: one["difference"] for one in scores["vectors", "own"]["contrasts"]}
    assert contrasts.keys() == {"plain", "shuffled"}
    assert min(contrasts.values()) > 0.2


def test_readers_are_fitted_in_each_cell_on_its_own_graph(workspace, study, write_lines, tmp_path):
    question = {"question": "Who ran?", "choices": ["the owl", "the pig"], "answer": 0}
    write_lines([{"story": f"The cat ran {n} times.", **question} for n in range(12)], "stories.jsonl")
    fits = "".join(f"[fit.{name}]\ndataset = 'stories.jsonl'\nepochs = 1\n" for name in ("reader", "elirf"))
    result = workspace.experiment(study(fits, '"stories.jsonl"', '"reader", "elirf"', 1), tmp_path / "out")
    assert [(score.solver, score.knowledge) for score in result.scores] == [
        (solver, knowledge) for solver in ("reader", "elirf") for knowledge in ("text-only", "all")
    ]
    assert "elirf was fitted on" in (tmp_path / "out" / "tables.md").read_text()


def test_cells_are_reused_until_an_input_changes(workspace, study, tmp_path):
    def rerun(recipe):
        return [
            (cell.knowledge, cell.seed)
            for cell in workspace.experiment(recipe, tmp_path / "out").cells
            if not cell.reused
        ]

    assert rerun(study(seeds=1)) == [("text-only", 1), ("all", 1)]
    assert rerun(study(seeds=1, datasets='"pairs.tsv"', solvers="")) == []
    with (tmp_path / "own.csv").open("a") as facts:
        facts.write("cat,IsA,pig\n")
    assert rerun(study(seeds=[1])) == [("all", 1)]
    for file in (tmp_path / "out" / "cells").iterdir():
        file.write_text("{")
    assert len(rerun(study(seeds=1))) == 2


def test_a_killed_run_goes_on_and_gives_the_numbers_of_a_fresh_one(cli, workspace, study, tmp_path):
    recipe, out = study('[knowledge]\nplain = "none"', seeds=3), tmp_path / "out"
    with cli.start("experiment", recipe, "--out", out, "--jobs", 2) as process:
        while process.poll() is None and not any("cosine" in f.read_text() for f in out.glob("cells/[!.]*")):
            time.sleep(0.01)
        process.kill()
        process.communicate()  # ends only once no worker holds the pipes
    resumed = workspace.experiment(recipe, out)
    assert any(cell.reused for cell in resumed.cells)
    assert resumed.scores == workspace.experiment(recipe, tmp_path / "fresh").scores


def test_one_failed_cell_does_not_lose_the_others(cli, study, tmp_path):
    (tmp_path / "tiny.txt").write_text("too few words")
    corpora = "--corpus", f"tiny={tmp_path / 'tiny.txt'}", "--corpus", f"good={tmp_path / 'two.txt'}"
    error = cli.error("experiment", study('[knowledge]\nplain = "none"'), "--out", tmp_path / "out", *corpora)
    assert "2 of 4 cells failed" in error
    assert "tiny with plain: No word occurs 5 times" in error
    assert {row["corpus"] for row in rows(tmp_path / "out" / "tables.csv")} == {"good"}
    assert "No word occurs" in (tmp_path / "out" / "report.html").read_text()


def test_kept_models_form_a_workspace(cli, workspace, study, tmp_path):
    cell = workspace.experiment(study(seeds=1), tmp_path / "out", keep_models=True).cells[-1]
    found = cli.json("similar", "cat", "--workspace", tmp_path / "out" / "work", "--model", cell.model)
    assert found["neighbours"][0]["word"] == "owl"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds", "seed", "Unknown key 'seed'. Did you mean 'seeds'?"),
        ("dim", "dimm", "[train]: Unknown key 'dimm'. Did you mean 'dim'?"),
        ("seeds = 2", "seeds = 0", "seeds is 0"),
        ("seeds = 2", "presets = 'papre'", "Choose from default, paper"),
        ("ussm", "usm", "Did you mean 'ussm'?"),
        ("ussm", "causal", "causal answers none"),
        ("one.txt", "gone.txt", "--corpus NAME=PATH"),
        ("[train]", "[knowledge]\na = 'onw'\n[train]", "[knowledge.a]: Unknown knowledge base 'onw'"),
        ("[train]", "[knowledge]\na = { kb = 'own', shufled = true }\n[train]", "Did you mean 'shuffled'?"),
        (
            "[train]",
            "[knowledge]\na = { kb = 'none', shuffled = true }\n[train]",
            "no knowledge base to shuffle",
        ),
        ("[train]", "[fit.nkam]\nhiden = 2\n[train]", "[fit.nkam]: Unknown key 'hiden'"),
        ("[train]", "[fit.nkm]\n[train]", "Did you mean 'nkam'?"),
        ("[train]", "[published.'pairs.tsv'.one]\nvectors = { all = 66.7 }\n[train]", "not a percentage"),
        ("[train]", "[published.'pairs.tsv'.on]\nvectors = { all = 0.6 }\n[train]", "Did you mean 'one'?"),
    ],
)
def test_a_fault_in_the_recipe_is_named_before_any_work(cli, study, tmp_path, old, new, message):
    recipe = study()
    recipe.write_text(recipe.read_text().replace(old, new))
    assert message in cli.error("experiment", recipe, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_data_to_fit_on_is_read_before_any_work(cli, study, tmp_path):
    recipe = study("[fit.nkam]\ndataset = 'pairs.tsv'", solvers='"nkam"')
    assert "pairs.tsv" in cli.error("experiment", recipe, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_papers_grid_takes_its_inputs_as_paths(study, tmp_path):
    grid = read_grid("paper", {"books": tmp_path / "one.txt"}, {"ConceptNet": tmp_path / "own.csv"}, None)
    assert (len(grid.knowledge), grid.seeds, len(grid.published)) == (6, [1, 2, 3, 4, 5], 30)
    assert grid.ingest["conceptnet"].source == tmp_path / "own.csv"
    assert grid.references()["all"] == ["text-only", "shuffled"]
    assert grid.settings.threads == 1


def test_text_stays_text_in_every_table(workspace, study, write_lines, pronoun, tmp_path):
    text = '=HYPERLINK("x") <b>, the dog saw the cat and it ran'
    write_lines([pronoun(text, id="@1")], "=50%_<b>.jsonl")
    workspace.experiment(study('[knowledge]\nplain = "none"', '"=50%_<b>.jsonl"', seeds=1), tmp_path / "out")
    (item,) = rows(tmp_path / "out" / "items.csv")
    assert (item["dataset"], item["id"], item["text"]) == ("'=50%_<b>.jsonl", "'@1", f"'{text}")
    assert (
        r"\caption{=50\%\_\textless{}b\textgreater{}.jsonl: one."
        in (tmp_path / "out" / "tables.tex").read_text()
    )
    assert "_<b>" not in (tmp_path / "out" / "report.html").read_text()
    table = Table("a\n# b", [["x|y", "$1"], [r"[\input{z}]", "~&^"]], "")
    assert r"{[}\textbackslash{}input\{z\}] & \textasciitilde{}\&\textasciicircum{} \\" in as_latex(
        [], [table]
    )
    assert as_markdown([], [table]).startswith("## a \\# b\n\n| x\\|y | \\$1 |\n")


def test_a_shuffled_graph_keeps_each_relations_ends():
    heads, tails = [f"h{n}" for n in range(60)], [f"t{n % 20}" for n in range(60)]
    facts = make_facts(heads, ["IsA"] * 30 + ["UsedFor"] * 30, tails)
    before, after = facts.to_pylist(), shuffled(facts, 1).to_pylist()
    for end in ("head", "tail"):
        assert Counter((one["relation"], one[end]) for one in after) == Counter(
            (one["relation"], one[end]) for one in before
        )
    assert sum(one in before for one in after) < 10
    assert after == shuffled(facts[::-1], 1).to_pylist() != shuffled(facts, 2).to_pylist()
