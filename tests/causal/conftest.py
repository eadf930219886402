from importlib.util import find_spec

import pytest

# Model-written.
STORIES = """\
The dog was praised because it found the child. The sky is blue.
She was happy because she won the race. He was happy because he won.
It rained, so they stayed at home.
The judge fined him for stealing a horse.
"""


@pytest.fixture(scope="session")
def english():
    if not (find_spec("spacy") and find_spec("en_core_web_sm")):
        pytest.skip("needs spaCy and its English model")


@pytest.fixture
def stories(tmp_path, english):
    path = tmp_path / "stories.txt"
    path.write_text(STORIES)
    return path
