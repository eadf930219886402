import random

import pytest

ANIMALS = ["cat", "dog", "fox", "hen", "owl", "pig"]
FOODS = ["bread", "corn", "fish", "meat", "milk", "rice"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder with a corpus, a thesaurus and scored pairs. The current folder is another."""
    chance, folder = random.Random(0), tmp_path / "my project"
    folder.mkdir()
    sentences = (
        "The {} and the {} ate the {}.".format(*chance.sample(ANIMALS, 2), chance.choice(FOODS))
        for _ in range(400)
    )
    (folder / "corpus.txt").write_text("\n".join(sentences))
    (folder / "thesaurus.csv").write_text(
        "head,relation,tail\ncat,Synonym,owl\ndog,Synonym,fox\nbread,RelatedTo,corn\nhen,RelatedTo,rice\n"
    )
    (folder / "pairs.tsv").write_text("cat\towl\t9\nhen\tmilk\t1\npig\tdog\t5\nfish\tmeat\t7\nfox\tmoon\t2\n")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    return folder


@pytest.fixture
def stored(workspace):
    """The bytes of every model, solver and knowledge base. Checkpoints and caches may come and go."""

    def read():
        patterns = ("models/*/*.json", "models/*/*.safetensors", "knowledge/**/*.parquet")
        return {path: path.read_bytes() for pattern in patterns for path in workspace.path.glob(pattern)}

    return read
