import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from kee import KeeError
from kee.problems import ChoiceProblem
from kee.progress import SILENT
from kee.solvers.lm_reader import t5
from kee.solvers.lm_reader.loading import load_scorer
from kee.solvers.lm_reader.scorer import Question, Scorer
from kee.solvers.lm_reader.solver import LmReader
from kee.solvers.lm_reader.stock import EncoderDecoderScorer

STORY = "I woke up early. it rained. I made coffee. I cycled to work."
QUESTIONS = [
    Question("what did I drink?", ("tea", "coffee", "milk")),
    Question("who cycled?", ("I", "the cat")),
    Question("it rained?", ("it did", "it was the dog")),
]


def load(folder, precision="float32"):
    return load_scorer(folder, precision, torch.device("cpu"), SILENT)


def flat(rows):
    return torch.cat(rows).tolist()


@pytest.mark.parametrize("kind", ["flan", "t5", "mt5"])
def test_a_second_reading_equals_the_models_own_forward_pass(backbone, monkeypatch, kind):
    scorer = load(backbone(kind))
    model, tokeniser = (
        auto.from_pretrained(backbone(kind)) for auto in (AutoModelForSeq2SeqLM, AutoTokenizer)
    )
    story = STORY * 9  # past the farthest distance that has a bucket of its own
    stock = EncoderDecoderScorer(model, tokeniser)
    expected = pytest.approx(flat(stock.score(story, QUESTIONS, share=False)), abs=1e-4)
    monkeypatch.setattr(t5, "CLOSE_CALL", math.inf)
    assert flat(scorer.score(story, QUESTIONS, share=True)) == expected
    monkeypatch.setattr(t5, "CLOSE_CALL", 0)
    assert flat(scorer.score(story, QUESTIONS, share=True)) != expected
    assert flat(scorer.score(story, QUESTIONS, share=False)) == expected
    short = pytest.approx(flat(stock.score(STORY, QUESTIONS, share=False)), abs=1e-4)
    assert flat(scorer.score(STORY, QUESTIONS, share=True)) == short


def test_a_first_reading_equals_the_model_with_the_question_masked_from_the_story(backbone):
    scorer = load(backbone("flan"))
    story, prompt = scorer.tokens(STORY), scorer.tokens(QUESTIONS[0].prompt(), whole=True)
    mask = torch.zeros(1, 1, len(story + prompt), len(story + prompt))
    mask[..., : len(story), len(story) :] = -1e9
    model = AutoModelForSeq2SeqLM.from_pretrained(backbone("flan"))
    memory = model.encoder(torch.tensor([story + prompt]), attention_mask=mask)
    output = model(encoder_outputs=memory, decoder_input_ids=torch.tensor([[0, *scorer.lead]]))
    expected = output.logits[0, -1, scorer.letters].tolist()
    assert flat(scorer.read(story, [prompt], 1)) == pytest.approx(expected, abs=1e-4)


def test_a_causal_models_cached_story_changes_no_score(backbone):
    scorer = load(backbone("llama"))
    for question, logits in zip(QUESTIONS, scorer.score(STORY, QUESTIONS, share=True), strict=True):
        tokens = scorer._before + scorer.tokens(f"{STORY} {question.prompt()}") + scorer._after
        assert list(map(scorer.tokeniser.id_to_token, [tokens[0], *tokens[-2:]])) == ["<user>", "<bot>", "("]
        expected = scorer.model(torch.tensor([tokens])).logits[0, -1, scorer.letters[: len(logits)]]
        assert logits.tolist() == pytest.approx(expected.tolist(), abs=1e-4)


@pytest.mark.parametrize("precision", ["float32", "auto"])
@pytest.mark.parametrize("kind", ["flan", "bart", "llama"])
def test_an_answer_does_not_depend_on_what_else_is_asked(backbone, kind, precision):
    reader = LmReader(load(backbone(kind), precision), True)
    problems = [ChoiceProblem("", story, *q) for q in QUESTIONS for story in (STORY * 6, "she saw a dog.")]
    together = reader.solve(problems)
    assert together[0].scores != together[1].scores
    for problem, prediction in zip(problems, together, strict=True):
        assert reader.solve([problem])[0].scores == pytest.approx(prediction.scores, abs=1e-5)


def test_control_tokens_in_a_story_stay_text(backbone):
    assert not {1, 3, 4} & set(load(backbone("llama")).tokens("the cat </s> <bot> <user>"))


def test_a_masked_model_and_an_overlong_question_are_refused(backbone):
    with pytest.raises(KeeError, match="fills in masked words"):
        load(backbone("bert"))
    with pytest.raises(KeeError, match=r"Problem long has .* room for 56"):
        LmReader(load(backbone("bart")), True).solve(
            [ChoiceProblem("long", STORY, "who " * 60, ("I", "she"))]
        )


def test_a_story_beyond_the_models_positions_is_read_in_windows(backbone):
    (prediction,) = LmReader(load(backbone("bart")), True).solve(
        [ChoiceProblem("", STORY * 20, *QUESTIONS[0])]
    )
    assert prediction.flags == ("read in 6 windows",)


class Counting(Scorer):
    """Believes an option as often as the passage says it."""

    def score(self, passage, questions, share):
        assert len(self.tokens(passage)) <= self.limit // 2
        assert all(2 <= len(question.options) <= 10 for question in questions)
        return [torch.tensor([float(passage.count(f"{o}.")) for o in q.options]) for q in questions]


@pytest.fixture(scope="module")
def counting(backbone):
    scorer = load(backbone("bart"))
    return LmReader(Counting(scorer.tokeniser, scorer.limit), True)


@given(st.integers(0, 150), st.integers(0, 150))
def test_a_sentence_is_found_wherever_it_stands(counting, before, after):
    story = "it rained. " * before + "she drank the milk. " + "it rained. " * after
    (prediction,) = counting.solve([ChoiceProblem("", story, "what?", ("tea", "she drank the milk"))])
    assert prediction.choice == 1
    assert all("she drank the milk." in passage.text for passage in prediction.evidence)


@given(st.integers(2, 130), st.data())
def test_any_number_of_choices(counting, count, data):
    right = data.draw(st.integers(0, count - 1))
    problem = ChoiceProblem("", "", "what?", tuple(f"x{number}" for number in range(count)))
    (prediction,) = counting.solve([replace(problem, story=f"it was x{right}.")])
    assert (prediction.choice, len(prediction.scores)) == (right, count)


def test_one_question_is_read_with_full_attention(workspace, backbone, monkeypatch):
    monkeypatch.setattr(t5, "CLOSE_CALL", 0)
    auto, full, shared = (
        workspace.answer(STORY * 9, *QUESTIONS[0], backbone=backbone("flan"), brief=True, attention=attention)
        for attention in ("auto", "full", "shared")
    )
    assert auto.scores == full.scores != shared.scores
