from dataclasses import replace

import numpy as np
import pytest
import torch

from kee.errors import KeeError
from kee.problems import ChoiceProblem
from kee.solvers.reading.layers import Dropout, Encoder, Texts
from kee.solvers.reading.lexicon import Question, Story
from kee.solvers.reading.paper_network import Elirf, Triples
from kee.solvers.settings import FITTED_READERS, SolverSettings

FILLER = "The day was warm. We walked slowly. "
BOUGHT = ChoiceProblem(
    "q", "It was early. I bought a drum. We went home.", "What did they buy?", ("egg", "drum")
)
every_reader = pytest.mark.parametrize("name", FITTED_READERS)


@pytest.fixture
def solve(fitted):
    def solve(name, *problems):
        with fitted.workspace._solver(name, "default", SolverSettings(device="cpu")) as solver:
            return solver.solve(problems)

    return solve


def accuracy_by_kind(fitted, name):
    result = fitted.workspace.evaluate(name, fitted.test, causes=False)
    return dict(
        zip(
            ("word", "number", "edge"),
            np.reshape([each.correct for each in result.items], (-1, 3)).mean(0),
            strict=True,
        )
    )


def test_reader_matches_words_numbers_and_edges(fitted):
    assert min(accuracy_by_kind(fitted, "reader").values()) > 0.95


def test_elirf_reads_the_story_but_cannot_tell_prices(fitted):
    accuracy = accuracy_by_kind(fitted, "elirf")
    assert accuracy["word"] > 0.8
    assert accuracy["number"] < 0.7


@pytest.mark.parametrize("name", ["reader", "elirf"])
def test_the_sentence_that_answers_is_cited(solve, name):
    (prediction,) = solve(name, BOUGHT)
    cited = prediction.evidence[0]
    assert (prediction.choice, cited.source, cited.text, cited.choice) == (1, "story", "I bought a drum.", 1)


def test_reader_cites_the_edge_that_it_used(solve):
    (prediction,) = solve("reader", replace(BOUGHT, question="Where is it kept?", choices=("deck", "mill")))
    assert prediction.choice == 0
    assert ("places", "drum -[AtLocation]-> deck") in [
        (each.source, each.text) for each in prediction.evidence
    ]


def test_reader_matches_words_that_have_no_vector(solve):
    story = BOUGHT.story.replace("drum", "zither")
    problems = [replace(BOUGHT, story=story, choices=("zither", "quoit")[::order]) for order in (1, -1)]
    assert [each.choice for each in solve("reader", *problems)] == [0, 1]


@every_reader
def test_scores_depend_on_neither_other_problems_nor_the_order_of_choices(solve, name):
    problem = replace(BOUGHT, choices=("egg", "a warm drum", "kite", "the jug", "ink"))
    longer = ChoiceProblem(
        "2", FILLER * 9, "What did they walk for in the barn?", ("a " * 9, "the early day")
    )
    (alone,) = solve(name, problem)
    _, together, turned, _ = solve(
        name, longer, problem, replace(problem, choices=problem.choices[::-1]), BOUGHT
    )
    assert together.scores == pytest.approx(alone.scores, abs=1e-4)
    assert turned.scores[::-1] == pytest.approx(alone.scores, abs=1e-4)


@pytest.mark.parametrize("place", [0, 300, 600])
def test_a_long_story_is_read_whole(solve, place):
    stories = [f"{FILLER * place}I bought a {thing}. {FILLER * (600 - place)}" for thing in BOUGHT.choices]
    problems = [replace(BOUGHT, story=story) for story in stories]
    assert [each.choice for each in solve("reader", *problems)] == [0, 1]
    egg, drum = solve("elirf", *problems)
    assert egg.scores[0] > drum.scores[0]


@every_reader
def test_texts_without_known_words_are_flagged_and_equal_choices_tie(solve, name):
    odd, equal = solve(
        name, ChoiceProblem("1", "...", "?", ("!", "猫")), replace(BOUGHT, choices=("Egg", "egg."))
    )
    assert "unknown words" in odd.flags
    assert sum(odd.scores) == pytest.approx(1)
    assert (equal.choice, equal.flags) == (None, ("tie",))


@pytest.mark.parametrize(
    ("story", "question", "message"),
    [
        ("A day.", "day " * 2000, "q has 2,002 words"),
        ("day " * 6000, "day " * 1998, "q has a story of 6,000 words"),
    ],
    ids=["question", "story"],
)
def test_limits_name_the_problem(solve, story, question, message):
    with pytest.raises(KeeError, match=message):
        solve("reader", replace(BOUGHT, story=story, question=question))


def test_elirf_is_the_papers_equations_with_each_story_encoded_once():
    torch.manual_seed(0)
    network, table, words = Elirf(6, 4, (5, 3, 2)).eval(), torch.randn(20, 6), np.arange(20)
    layer = network.s1, network.s2, network.s3, network.s3_of_words
    for cells in layer:
        cells.own.data.normal_()
    first, second = (Story([""], words[start:end], np.zeros(1, int)) for start, end in ((0, 7), (5, 9)))
    questions = [
        Question(first, words[3:5], [words[9:12], words[1:2]]),
        Question(first, words[10:14], [words[2:4], words[6:7], words[15:17]]),
        Question(second, words[7:8], [words[8:9], words[17:19]]),
    ]

    def plain(question, choice):
        encoders, texts = (
            (network.story, network.question, network.answer),
            (question.story.words, question.words, choice),
        )
        x, q, r = (
            each(Texts.of([text], table), network.dropout).flip(0)
            for each, text in zip(encoders, texts, strict=True)
        )
        s1, s2 = q @ x.T / 8**0.5, r @ q.T / 8**0.5
        a = (0.15 * s1).softmax(1)
        s3, of_words = r @ (a @ x).T / 8**0.5, table[choice].flip(0) @ (a @ table[texts[0]].flip(0)).T
        return network.bias + sum(
            each(s[None]) for each, s in zip(layer, (s1, s2, s3, of_words), strict=True)
        )

    batch = Triples.of(questions, table)
    expected = torch.cat([plain(question, choice) for question in questions for choice in question.choices])
    torch.testing.assert_close(network(batch, network.encode(batch)), expected)
    assert len(batch.stories.vectors) == 7 + 4


def test_the_encoder_is_a_bidirectional_lstm_that_padding_never_reaches():
    torch.manual_seed(0)
    encoder, table = Encoder(6, 4).eval(), torch.randn(9, 6)
    reference = torch.nn.LSTM(6, 4, bidirectional=True)
    for own, same in zip(encoder.directions.parameters(), reference.parameters(), strict=True):
        same.data.copy_(own)
    texts = [np.arange(2), np.arange(2, 9), np.arange(3, 4)]
    expected = torch.cat([reference(table[text])[0] for text in texts])
    torch.testing.assert_close(
        encoder(Texts.of(texts, table), Dropout(0.3).eval()), expected, atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("size", [50_000, 5_000_000])
def test_dropout_drops_its_share_afresh_and_keeps_the_mean(size):
    torch.manual_seed(0)
    dropout = Dropout(0.3)
    first, second = (dropout(torch.ones(size)) for _ in range(2))
    assert (first == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert (first * second).mean() == pytest.approx(1, abs=0.03)
