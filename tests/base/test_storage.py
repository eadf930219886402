import errno
import json

import numpy as np
import pytest

from kee import KeeError, storage
from kee.storage import checked_name, load_arrays, locked, read_record, replacing, save_arrays

FIRST, SECOND = {"rows": np.arange(6).reshape(2, 3)}, {"rows": np.ones(4)}


def visible(folder):
    return sorted(path.suffix for path in folder.iterdir() if path.suffix != ".lock")


def test_saving_again_replaces_the_record_and_its_arrays(tmp_path):
    path = tmp_path / "model.json"
    save_arrays(path, SECOND, {"seed": 1})
    digest = save_arrays(path, {"rows": FIRST["rows"].T}, {"seed": 2})
    arrays, record = load_arrays(path, "")
    np.testing.assert_array_equal(arrays["rows"], FIRST["rows"].T)
    assert record == {"seed": 2, "arrays": digest}
    assert visible(tmp_path) == [".json", ".safetensors"]


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_leaves_the_earlier_arrays(tmp_path, monkeypatch, writes_that_fit):
    path, room = tmp_path / "model.json", iter(range(writes_that_fit))
    save_arrays(path, FIRST, {})

    def flush(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storage.os, "fsync", flush)
    with pytest.raises(KeeError, match="No space left"):
        save_arrays(path, SECOND, {})
    np.testing.assert_array_equal(load_arrays(path, "")[0]["rows"], FIRST["rows"])
    assert not list(tmp_path.glob(".draft*"))


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_the_next_writer_clears_a_killed_ones_draft(tmp_path):
    for name in (".draft-0123abcd-out.txt", ".draft-0123abcd-other.txt"):
        (tmp_path / name).touch()
    with locked(tmp_path / "out.txt"):
        assert [path.name for path in tmp_path.glob(".draft*")] == [".draft-0123abcd-other.txt"]


def test_one_changed_byte_is_noticed(tmp_path):
    save_arrays(tmp_path / "model.json", FIRST, {})
    (file,) = tmp_path.glob("*.safetensors")
    file.write_bytes(file.read_bytes()[:-1] + b"\1")
    with pytest.raises(KeeError, match=r"damaged\. Train again"):
        load_arrays(tmp_path / "model.json", "Train again.")


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "damaged"), ("[]", "damaged"), ("{}", "damaged"), (json.dumps({"format": 99}), "newer kee")],
)
def test_a_record_that_cannot_be_trusted_is_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(KeeError, match=message):
        read_record(tmp_path / "model.json", "")


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", ".hidden", "x" * 101, "line\n"])
def test_a_name_stays_within_its_folder(name):
    with pytest.raises(KeeError, match="cannot name a model"):
        checked_name(name, "model")
