import json
import math
from contextlib import contextmanager

import pytest

from kee import Workspace
from kee.errors import KeeError
from kee.progress import Progress

SMALL = {"hidden": 4, "epochs": 1}


class Listening(Progress):
    def __init__(self, stop_at=None):
        self.notes, self._stop_at = [], stop_at

    def note(self, message):
        self.notes.append(message)

    @contextmanager
    def task(self, description, total=None):
        if self._stop_at and description.startswith(self._stop_at):
            raise KeyboardInterrupt
        yield lambda steps: None


def weights_of(workspace, name):
    return json.loads(workspace._fitted_file(name, "default").read_text())["arrays"]


def test_fit_evaluate_and_answer_from_the_command_line(cli, stories):
    train = stories(50)
    fit = cli.json(
        "fit", "--solver", "Reader", "--dataset", train, "--hidden", 8, "--epochs", 1, "--members", 1
    )
    assert (fit["questions"], fit["dev_questions"], fit["kb"], len(fit["passes"])) == (135, 15, [], 1)
    result = cli.json("evaluate", "--solver", "reader", "--dataset", train)
    assert result["total"] == 150
    assert "no test of it" in result["notes"][0]
    choices = ("--choice", "$20.00", "--choice", "$15.00", "--choice", "nine dollars")
    asked = ("--story", "It was early. I paid fifteen dollars for it.", "--question", "What did it cost?")
    answer = cli.json("answer", "--solver", "reader", *asked, *choices)
    assert (answer["answer"], answer["evidence"][0]["text"]) == (1, "I paid fifteen dollars for it.")


@pytest.mark.parametrize(("name", "options"), [("elirf", {}), ("reader", {"members": 1})])
def test_a_stopped_fit_resumes_to_the_same_weights(workspace, stories, name, options):
    train, options = stories(5), {**SMALL, "epochs": 3, **options}
    whole = workspace.fit(name, train, **options)
    expected = weights_of(workspace, name)
    with pytest.raises(KeyboardInterrupt):
        Workspace(progress=Listening(stop_at="Pass 3")).fit(name, train, **options)
    assert weights_of(workspace, name) == expected

    resumed = Workspace(progress=Listening(stop_at="Pass 1"))
    assert resumed.fit(name, train, **options).passes == whole.passes
    assert "Resuming after pass 2." in resumed.progress.notes
    assert weights_of(workspace, name) == expected
    assert not list(workspace.path.glob("models/default/*checkpoint"))


def test_a_checkpoint_of_other_settings_is_not_resumed(workspace, stories):
    with pytest.raises(KeyboardInterrupt):
        Workspace(progress=Listening(stop_at="Pass 2")).fit("elirf", stories(4), hidden=4, epochs=2)
    other = Workspace(progress=Listening())
    other.fit("elirf", stories(4), hidden=4, epochs=2, seed=2)
    assert any("starts afresh" in note for note in other.progress.notes)


def test_fitting_stops_when_dev_gets_worse_and_keeps_the_best_pass(workspace, stories, tmp_path):
    train, contrary = stories(12), tmp_path / "contrary.jsonl"
    items = map(json.loads, train.read_text().splitlines())
    contrary.write_text("\n".join(json.dumps({**item, "answer": 1 - item["answer"]}) for item in items))
    result = workspace.fit("elirf", train, dev=contrary, hidden=8, epochs=30, patience=2)
    kept, last = result.passes[result.epochs - 1], result.passes[-1]
    assert kept.epoch < last.epoch < 10
    assert result.dev_accuracy == kept.dev_accuracy == max(each.dev_accuracy for each in result.passes)
    items = workspace.evaluate("elirf", contrary, causes=False).items
    stored_loss = -sum(math.log(item.scores[item.answer]) for item in items) / len(items)
    assert stored_loss == pytest.approx(kept.dev_loss, abs=1e-3) != last.dev_loss


@pytest.mark.parametrize("name", ["reader", "bidaf"])
def test_one_short_question_can_be_fitted(workspace, stories, tmp_path, name):
    path = tmp_path / "one.jsonl"
    path.write_text(
        json.dumps({"story": "Egg", "question": "What", "choices": ["egg", "jug", "ink"], "answer": 0})
    )
    assert workspace.fit(name, path, **SMALL).dev is None
    assert workspace.evaluate(name, stories(2), causes=False).total == 6


def test_a_change_of_graph_is_noted_and_one_of_vectors_refused(workspace, stories, add_places, retrain):
    workspace.fit("reader", stories(3), members=1, **SMALL)
    before = workspace.evaluate("reader", stories(3, 2), causes=False)
    add_places()
    after = workspace.evaluate("reader", stories(3, 2), causes=False)
    assert [item.scores for item in after.items] == [item.scores for item in before.items]
    assert "the graph now holds places" in " ".join(after.notes)
    retrain()
    with pytest.raises(KeeError, match=r"other vectors.*kee fit --solver reader"):
        workspace.evaluate("reader", stories(3, 2))


def test_refusals_name_the_cause(cli, stories, tmp_path):
    assert "Run `kee fit --solver elirf`" in cli.error(
        "evaluate", "--solver", "elirf", "--dataset", stories(2)
    )
    fit = ("fit", "--solver", "elirf", "--hidden", 4, "--dataset")
    assert "holds no" in cli.error(*fit, "starter")
    assert "members" in cli.error(*fit, stories(2), "--members", 2)
    assert "Lower --learning-rate" in cli.error(*fit, stories(4), "--learning-rate", 1e6)
    foreign = tmp_path / "foreign.jsonl"
    foreign.write_text(json.dumps({"story": "猫", "question": "何", "choices": ["猫", "犬"], "answer": 0}))
    assert "no word in common" in cli.error(*fit, foreign)
