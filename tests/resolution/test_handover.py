"""What a solver is handed, and what becomes of its answers."""

from itertools import count, islice

import pytest

from kee.evaluation.conll import read_marked_texts
from kee.problems import Dataset, Prediction, PronounProblem
from kee.progress import SILENT
from kee.resolution.labelled import labelled_problems, problem_texts
from kee.resolution.resolver import BATCH, Resolver
from kee.resolution.settings import Request, ResolveSettings

AMBIGUOUS = "Ann thanked Mia because she had helped. "
FILLER = "The rain fell on the roof all night. "


class Second:
    """Always prefers the second candidate, and keeps what it was asked."""

    def __init__(self):
        self.batches = []

    def solve(self, problems):
        self.batches.append(problems)
        return [Prediction.from_scores([1, 9] + [0] * (len(one.candidates) - 2)) for one in problems]


def resolving(texts, name="hybrid"):
    solver = Second()
    return solver, Resolver(name, lambda: solver, ResolveSettings(), SILENT).resolve(texts)


def test_a_problem_is_whole_sentences_that_hold_every_candidate():
    text = "Ann met Mia. " + FILLER * 12 + "Then she left. " + FILLER
    solver, results = resolving([text])
    (pronoun,) = next(results).pronouns
    ((problem,),) = solver.batches
    assert problem.text.startswith("Ann met Mia. The rain") and problem.text.endswith("Then she left.")
    assert len(problem.text) < len(text) / 1.5
    assert [problem.text[start:end] for start, end in problem.spans] == list(problem.candidates)
    assert list(problem.priors) == sorted(problem.priors, reverse=True) and sum(problem.priors) < 1
    assert pronoun.antecedent.text == problem.candidates[1] == text[pronoun.antecedent.start :][:3]
    assert pronoun.confidence == pytest.approx(0.9)


def test_a_solver_that_ignores_priors_loses_the_chance_of_none():
    solver, results = resolving([AMBIGUOUS], "lm")
    assert next(results).pronouns[0].confidence == pytest.approx(0.9 * sum(solver.batches[0][0].priors))


def test_one_plausible_candidate_needs_no_solver():
    solver, results = resolving(["Tom lost his way."])
    assert next(results).pronouns[0].antecedent.text == "Tom"
    assert not solver.batches


def test_an_endless_stream_is_answered_in_order_and_in_batches():
    solver, results = resolving(Request(AMBIGUOUS * (number % 3), id=str(number)) for number in count())
    first = list(islice(results, 150))
    assert [(one.id, len(one.pronouns)) for one in first] == [(str(n), n % 3) for n in range(150)]
    assert BATCH / 2 < max(map(len, solver.batches)) <= BATCH


def test_the_callers_candidates_in_a_long_text_keep_their_offsets():
    text = "Ann met  Mia Lee. " + FILLER * 200 + "Then she left."
    solver, results = resolving([Request(text, ["Ann", "Mia Lee", "the queen"])])
    (pronoun,) = next(results).pronouns
    assert (pronoun.antecedent.start, pronoun.antecedent.end, pronoun.choice) == (9, 16, 1)
    assert pronoun.candidates[2].start is None
    assert len(solver.batches[0][0].text) < 1500 and "sentences round" in pronoun.flags[0]


def test_a_labelled_problem_is_read_as_raw_text():
    problem = PronounProblem("7", AMBIGUOUS, "she", 24, ("Mia", "Ann"))
    (labelled,) = labelled_problems(problem_texts(Dataset([problem], [0])))
    assert labelled.problem.candidates[labelled.answer] == "Mia"


def test_a_conll_document_becomes_running_text(tmp_path):
    words = """" - Ann (1)|(2 's - son 2) met - Bo (3) , - " - he (2) said - . -""".split()  # noqa: SIM905
    rows = [
        f"story 0 {i} {word} {mark}"
        for i, (word, mark) in enumerate(zip(words[::2], words[1::2], strict=True))
    ]
    (tmp_path / "a.conll").write_text("\n".join(["#begin document", *rows, "#end document"]))
    (marked,) = read_marked_texts(tmp_path / "a.conll", "utf-8")
    assert marked.text == """"Ann's son met Bo," he said."""
    named = {marked.text[start:end]: entity for (start, end), entity in marked.mentions.items()}
    assert named == {"Ann": "1", "Ann's son": "2", "Bo": "3", "he": "2"}
