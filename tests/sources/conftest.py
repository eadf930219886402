import pytest


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="my file.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def triples():
    def of(reading):
        assert reading.rows == len(reading.facts) + sum(reading.skipped.values())
        return {
            (fact["head"], fact["relation"], fact["tail"]): fact["weight"]
            for fact in reading.facts.to_pylist()
        }

    return of
