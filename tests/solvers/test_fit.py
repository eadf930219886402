import subprocess
import sys

import pytest

QUICK = {"epochs": 1, "hidden": 8}


def test_nkam_learns_a_rule_that_ussm_cannot(cli, vectors, planted):
    fitted = cli.json("fit", "--solver", "nkam", "--dataset", planted(300, 1), "--device", "cpu")
    assert (fitted["pairs"], fitted["positive_pairs"]) == (600, 300)
    unseen = planted(100, 2)
    scores = {
        solver: cli.json("evaluate", "--solver", solver, "--dataset", unseen)["accuracy"]
        for solver in ("ussm", "nkam", "combined")
    }
    assert scores["ussm"] < 0.7
    assert min(scores["nkam"], scores["combined"]) > 0.9


def test_fitting_stops_when_the_held_out_loss_rises(workspace, vectors, planted):
    path = planted(1000, 1)
    lines = path.read_text().splitlines()
    # Each tenth block is held out. With its answers swapped, learning the rest can only raise its loss.
    for i in (i for i in range(1000) if i // 10 % 10 == 0):
        lines[i] = lines[i][:-2] + ("1}" if lines[i].endswith("0}") else "0}")
    path.write_text("\n".join(lines))
    assert workspace.fit(dataset=path, epochs=20).epochs == 1


def test_several_data_sets_and_the_corpus_are_fitted_together(cli, workspace, make_model, corpus, planted):
    make_model(corpus=[corpus])
    corpus.write_text("Then Mr. Gray saw the woman, and she slept.")
    sets = [planted(5, 1), planted(7, 2)]
    assert workspace.fit(dataset=sets, **QUICK).pairs == 24
    assert not workspace.fit_is_current(dataset=sets[:1], **QUICK)
    assert (
        cli.json("fit", "--dataset", sets[0], "--dataset", sets[1], "--corpus-pairs", "pronouns")["pairs"]
        == 26
    )


def test_the_seed_decides_the_weights(workspace, make_model, corpus):
    make_model(corpus=[corpus])

    def weights(seed):
        workspace.fit(seed=seed, dropout=0.3, **QUICK)
        return workspace._load_fitted("nkam", "default", workspace.vectors())[0]["hidden.weight"].tobytes()

    assert weights(1) == weights(1) != weights(2)


def test_a_fit_is_current_until_an_input_changes(workspace, make_model, corpus, planted):
    make_model(corpus=[corpus])
    assert not workspace.fit_is_current(**QUICK)
    workspace.fit(**QUICK)
    assert workspace.fit_is_current(**QUICK)
    assert not workspace.fit_is_current()
    assert not workspace.fit_is_current(dataset=planted(5, 1), **QUICK)
    make_model(corpus=[corpus], seed=1)
    assert not workspace.fit_is_current(**QUICK)
    make_model(corpus=[corpus])
    corpus.write_text("Other text.")
    assert not workspace.fit_is_current(**QUICK)


def test_a_solver_never_runs_unfitted_or_on_other_vectors(cli, workspace, make_model, planted):
    make_model()
    assert "not fitted" in cli.error("evaluate", "--dataset", "starter")
    workspace.fit(dataset=planted(5, 1), **QUICK)
    make_model(seed=1)
    assert "other vectors" in cli.error("evaluate", "--dataset", "starter")


def test_scoring_on_the_fitting_data_is_pointed_out(workspace, vectors, planted, monkeypatch):
    notes = []
    monkeypatch.setattr(workspace.progress, "note", notes.append)
    workspace.fit(dataset=planted(5, 1), **QUICK)
    workspace.evaluate(dataset=planted(5, 2))
    assert not notes
    workspace.evaluate(dataset=planted(5, 1))
    assert "no test" in notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--solver", "ussm"], "can be fitted"),
        (["--dataset", "missing.conll"], "does not exist"),
        (["--device", "abacus"], "cannot use the device"),
        (["--device", "cuda:99"], "cannot use the device"),
        (["--epochs", "0"], "epochs is 0"),
        (["--learning-rate", "1e9"], "diverged"),
        (["--model", "other"], "no model"),
    ],
)
def test_a_refused_fit_leaves_the_earlier_one(cli, workspace, make_model, corpus, arguments, message):
    make_model(corpus=[corpus])
    workspace.fit(**QUICK)
    assert message in cli.error("fit", *arguments)
    assert workspace.fit_is_current(**QUICK)


def test_a_corpus_that_gives_no_pairs_is_explained(cli, make_model, corpus):
    make_model()
    assert "no corpus" in cli.error("fit")
    make_model(corpus=[corpus])
    corpus.write_text("Nothing repeats here.")
    assert "0 right and 0 wrong" in cli.error("fit")
    corpus.unlink()
    assert "is gone" in cli.error("fit")


def test_evaluation_does_not_load_torch(workspace, vectors, planted):
    workspace.fit(dataset=planted(5, 1), **QUICK)
    script = "import sys, kee; kee.Workspace().evaluate(dataset='starter'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_program_ends_quietly_once_torch_is_loaded(cli, vectors, planted):
    process = cli.start("fit", "--dataset", planted(5, 1), "--epochs", 1, "--hidden", 4)
    assert (process.communicate()[1], process.returncode) == ("", 0)
