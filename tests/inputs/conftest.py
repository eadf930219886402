import pytest


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Writes a file, beside those that the sample recipes name."""
    folder = tmp_path_factory.mktemp("my files [1]")
    (folder / "my notes").mkdir()
    for name in ("books.txt", "thésaurus.csv"):
        (folder / "my notes" / name).touch()

    def save(content, encoding="utf-8"):
        (folder / "data").write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return folder / "data"

    return save
