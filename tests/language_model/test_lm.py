import math
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from kee import KeeError
from kee.problems import Dataset
from kee.progress import SILENT
from kee.records import load_arrays
from kee.solvers.backbones.int8 import TrainableInt8Linear
from kee.solvers.lm import loading
from kee.solvers.lm.adapter import new_adapter
from kee.solvers.lm.fitting import AdapterFit
from kee.solvers.settings import AdapterSettings
from kee.workspace import language_model

FIT = {"epochs": 12, "learning_rate": 0.01, "depth": 1.0, "threads": 1}


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_lm_answers_from_what_its_backbone_knows(cli, backbone, problem_file, precision):
    options = "--backbone", backbone, "--precision", precision, "--dataset", problem_file()
    assert cli.json("evaluate", "--solver", "lm", *options)["accuracy"] == 1


def test_shared_and_padded_rows_score_as_a_plain_loop_does(solve, backbone, toy):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    model, tokeniser = AutoModelForMaskedLM.from_pretrained(backbone), AutoTokenizer.from_pretrained(backbone)
    problems = [toy("cat", "dog", "slept"), toy("owl", "zebra", "swam", "slowly outside again")]
    for problem, prediction in zip(problems, solve("lm", *problems, precision="float32"), strict=True):
        means = []
        for candidate in problem.candidates:
            target = tokeniser(candidate.removeprefix("the"), add_special_tokens=False).input_ids
            before, after = problem.text.split(" it")
            start = len(tokeniser(before + " the").input_ids) - 1
            tokens = tokeniser(f"{before} {candidate}{after}", return_tensors="pt").input_ids
            gap = range(start, start + len(target))
            tokens[0, gap] = tokeniser.mask_token_id
            means.append(model(tokens).logits[0].log_softmax(-1)[gap, target].mean().item())
        assert prediction.scores == pytest.approx(torch.tensor(means).softmax(0).tolist(), abs=1e-4)


@pytest.mark.parametrize("name", ["lm", "hybrid"])
def test_removing_the_cited_word_moves_the_score_and_another_does_not(solve, toy, name):
    problem = toy("cat", "dog", "barked")
    (whole,) = solve(name, problem)
    assert (whole.choice, whole.evidence[0].source, whole.evidence[0].text) == (1, "context", "barked")
    cited, other = (
        replace(problem, text=problem.text.replace(word, "again")) for word in ("barked", "today")
    )
    without_cited, without_other = solve(name, cited, other)
    assert whole.scores[1] - without_cited.scores[1] > 0.15 > abs(whole.scores[1] - without_other.scores[1])


def test_a_cited_words_weight_is_what_its_deletion_takes_from_the_log_odds(solve, toy):
    (whole,) = solve("lm", toy("cat", "dog", "barked"))
    (shorter,) = solve("lm", toy("cat", "dog", ""))
    odds = [prediction.scores[1] / prediction.scores[0] for prediction in (whole, shorter)]
    assert whole.evidence[0].weight == pytest.approx(math.log(odds[0] / odds[1]), abs=0.01)


def test_a_passage_past_the_models_limit_is_flagged(solve, toy):
    short = toy("cat", "dog", "barked")
    long = replace(short, text="again " * 90 + short.text, offset=short.offset + 6 * 90)
    assert [bool(prediction.flags) for prediction in solve("lm", short, long)] == [False, True]


def test_kees_roberta_and_transformers_agree_on_scores_fingerprint_and_fit(backbone, toy, monkeypatch):
    problems = [toy("cat", "dog", "slept"), toy("owl", "zebra", "swam", "slowly outside <mask> again")]
    settings, results = AdapterSettings(learning_rate=0.01), []
    for own in (True, False):
        monkeypatch.setattr(loading, "is_roberta", lambda folder, own=own: own)
        opened = loading.Backbone(backbone, SILENT)
        masked = opened.load("float32", torch.device("cpu"), adapter=None)
        first = new_adapter(masked.network.linears, 2, 1.0, seed=1)
        AdapterFit(masked, first, [Dataset(problems, [0, 1])], settings).step()
        scores = torch.cat(masked.scores(list(map(masked.cloze, problems))))
        results.append((opened.fingerprint, list(first), scores.tolist()))
    assert results[0][:2] == results[1][:2]
    assert results[0][2] == pytest.approx(results[1][2], abs=1e-3)


def test_a_mask_in_the_text_stays_text(workspace, solve, toy):
    problem = toy("cat", "dog", "barked", "<mask> </s>")
    solve("lm", problem)
    (row,) = workspace._latest["lm"][1].cloze(problem).rows
    assert (row.tokens.count(4), row.tokens.count(2)) == (1, 1)


def test_a_fitted_adapter_is_used_and_can_be_left_out(workspace, cli, backbone, problem_file):
    file = problem_file(taught=False)
    options = [part for key, value in FIT.items() for part in (f"--{key.replace('_', '-')}", value)]
    assert (
        cli.json("fit", "--solver", "lm", "--backbone", backbone, "--dataset", file, *options)["problems"]
        == 48
    )
    assert workspace.evaluate("lm", file).accuracy > 0.9
    assert workspace.evaluate("lm", file, adapter="none").accuracy < 0.75


def test_a_stopped_fit_resumes_to_the_same_weights(workspace, backbone, problem_file, monkeypatch):
    options = {**FIT, "epochs": 2, "backbone": backbone}
    workspace.fit("lm", problem_file(), model="whole", **options)
    step = AdapterFit.step

    def interrupted(fit):
        if len(fit.right) == 3:
            raise KeyboardInterrupt
        step(fit)

    monkeypatch.setattr(language_model, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(AdapterFit, "step", interrupted)
        workspace.fit("lm", problem_file(), **options)
    assert workspace.fit("lm", problem_file(), **options).resumed_at == 3
    whole, resumed = (load_arrays(workspace._fitted_file("lm", name), "")[1] for name in ("whole", "default"))
    assert whole["arrays"] == resumed["arrays"]
    assert not list(workspace.path.glob("models/default/lm-checkpoint*"))


def test_the_shipped_adapter_is_whole_and_small():
    arrays, record = load_arrays(language_model.SHIPPED_ADAPTER, "")
    assert record["inputs"]["backbone"] == "FacebookAI/roberta-large"
    assert sum(array.nbytes for array in arrays.values()) < 8e6


def test_with_no_network_only_a_pronoun_in_doubt_fails_and_other_solvers_are_named(
    cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    (pronoun,) = cli.json("resolve", "Tom left on Monday. He was tired.")["pronouns"]
    assert pronoun["antecedent"]["text"] == "Tom"
    line = cli.error("resolve", "Ann thanked Mia because she had helped.")
    assert "roberta-large" in line and "salience" in line


@pytest.mark.parametrize("lost", ["model.safetensors", "config.json"])
def test_a_folder_that_is_no_whole_model_is_refused(workspace, backbone, problem_file, tmp_path, lost):
    copy = Path(shutil.copytree(backbone, tmp_path / "copy"))
    (copy / lost).write_text("{")
    with pytest.raises(KeeError, match="not a whole masked language model"):
        workspace.evaluate("lm", problem_file(), backbone=str(copy))


@pytest.mark.parametrize("width", [7, 96, 1024])
def test_int8_agrees_with_floats_both_ways_despite_outliers(width):
    torch.manual_seed(width)
    linear = torch.nn.Linear(width, 40).requires_grad_(False)
    inputs, pull = torch.randn(3, 5, width), torch.randn(3, 5, 40)
    inputs[..., 2] *= 50
    inputs[0, 0] = 0
    results = []
    for layer in (linear, TrainableInt8Linear(linear)):
        outputs = layer(inputs.requires_grad_())
        results.append((outputs, *torch.autograd.grad(outputs, inputs, pull)))
    for exact, rounded in zip(*results, strict=True):
        assert (exact - rounded).norm() < 0.04 * exact.norm()
    assert torch.equal(layer(inputs[1, :1]), outputs[1, :1])
