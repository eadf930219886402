import json
import random

import pytest

from kee.problems import PronounProblem

SOUNDS = {"cat": "purred", "dog": "barked", "owl": "hooted", "hen": "clucked"}
FILLERS = ["slowly", "today", "again", "outside"]
UNTAUGHT = {"cat": "slept", "dog": "swam", "owl": "flew", "hen": "ran"}


def toy_problem(first, second, verb, filler="today"):
    text = f"the {first} saw the {second} and it {verb} {filler} ."
    return PronounProblem(verb, text, "it", text.index(" it ") + 1, (f"the {first}", f"the {second}"))


@pytest.fixture
def toy():
    return toy_problem


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    """A real RoBERTa, tiny, that has learnt which animal makes which sound."""
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    folder, chance = tmp_path_factory.mktemp("backbone"), random.Random(0)

    def some(*words):  # left out at times, so that no word's place is fixed
        return "".join(f" {word}" for word in words if chance.random() < 0.7)

    examples = [
        (f"the {first}{some('saw', 'the')} {second}{some('and')} the<mask>{verb}{some(filler)} .", chosen)
        for first, second in (chance.sample(list(SOUNDS), 2) for _ in range(128))
        for chosen, filler in zip((first, second), chance.sample(FILLERS, 2), strict=True)
        for verb in (f" {SOUNDS[chosen]}", some(chance.choice(list(UNTAUGHT.values()))))
    ]
    texts = [text for text, _ in examples]
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        texts, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"], show_progress=False
    )
    pieces.save_model(str(folder))
    tokeniser = RobertaTokenizer.from_pretrained(folder, model_max_length=64)
    tokeniser.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    steady = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "initializer_range": 0.05}
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = RobertaForMaskedLM(
        RobertaConfig(vocab_size=len(tokeniser), max_position_embeddings=66, **sizes, **steady)
    )
    inputs = tokeniser(texts, return_tensors="pt", padding=True)
    answers = tokeniser([f" {chosen}" for _, chosen in examples], return_tensors="pt").input_ids[:, 1:2]
    labels = torch.where(inputs.input_ids == tokeniser.mask_token_id, answers, -100)
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    for batch in torch.randint(len(texts), (120, 32)):
        optimiser.zero_grad()
        model(inputs.input_ids[batch], inputs.attention_mask[batch], labels=labels[batch]).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def problem_file(tmp_path):
    """Twins about the verbs that the backbone knows, or about those that it must be taught."""

    def write(taught=True):
        chance, lines = random.Random(1), []
        for _ in range(24):
            pair, filler = chance.sample(list(SOUNDS), 2), chance.choice(FILLERS)
            for answer, animal in enumerate(pair):
                one = toy_problem(*pair, (SOUNDS if taught else UNTAUGHT)[animal], filler)
                fields = {
                    "text": one.text,
                    "pronoun": "it",
                    "offset": one.offset,
                    "candidates": one.candidates,
                }
                lines.append(json.dumps({**fields, "answer": answer}) + "\n")
        path = tmp_path / f"taught-{taught}.jsonl"
        path.write_text("".join(lines))
        return path

    return write


@pytest.fixture
def solve(workspace, backbone):
    from kee.solvers.settings import SolverSettings

    def run(name, *problems, **options):
        with workspace._solver(name, "default", SolverSettings(backbone=backbone, **options)) as solver:
            return solver.solve(problems)

    return run
