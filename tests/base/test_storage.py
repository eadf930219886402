import errno
import json
import os
import stat
import threading
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from kee import KeeError, records, storage
from kee.progress import Progress
from kee.records import load_arrays, read_record, save_arrays, write_record
from kee.storage import checked_name, locked, replacing

FIRST, SECOND = {"rows": np.arange(6).reshape(2, 3)}, {"rows": np.ones(4)}


def visible(folder):
    return sorted(path.suffix for path in folder.iterdir() if path.suffix != ".lock")


def write(path, text):
    with replacing(path) as draft:
        draft.write_text(text)


def test_saving_again_replaces_the_record_and_its_arrays(tmp_path):
    path = tmp_path / "model.json"
    save_arrays(path, SECOND, {"seed": 1})
    digest = save_arrays(path, {"rows": FIRST["rows"].T}, {"seed": 2})
    arrays, record = load_arrays(path, "")
    np.testing.assert_array_equal(arrays["rows"], FIRST["rows"].T)
    assert record == {"seed": 2, "arrays": digest}
    assert visible(tmp_path) == [".json", ".safetensors"]
    assert len({file.stat().st_mode for file in tmp_path.glob("model*")}) == 1


def test_a_writer_deletes_only_the_arrays_that_no_record_points_to(tmp_path):
    for name in ("model", "lm-checkpoint", "damaged"):
        save_arrays(tmp_path / f"{name}.json", FIRST, {})
    (tmp_path / "damaged.json").write_text("")
    needed = set(tmp_path.glob("*.safetensors"))
    for name in ("model", "gone"):
        (tmp_path / f"{name}-0123456789abcdef.safetensors").touch()
    records.remove_arrays(tmp_path / "nkam.json")
    assert set(tmp_path.glob("*.safetensors")) == needed


def test_mapped_arrays_are_what_safetensors_reads_and_the_readers_own(tmp_path):
    kinds = "? u1 i1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split()  # noqa: SIM905
    stored = {kind: np.arange(15).reshape(3, 5).astype(kind) for kind in kinds} | {"none": np.zeros((0, 4))}
    save_arrays(tmp_path / "model.json", stored, {})
    load_arrays(tmp_path / "model.json", "")[0]["f4"][:] = 7
    arrays, (file,) = load_arrays(tmp_path / "model.json", "")[0], tmp_path.glob("*.safetensors")
    assert arrays.keys() == stored.keys()
    for name, array in load_file(file).items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)
        np.testing.assert_array_equal(arrays[name], stored[name], strict=True)
        assert arrays[name].flags.aligned


def test_a_reader_follows_a_writer_that_overtakes_it(tmp_path, monkeypatch):
    path, waiting = tmp_path / "model.json", [SECOND]
    save_arrays(path, FIRST, {})

    def overtaken(*arguments):
        record = read_record(*arguments)
        if waiting:
            save_arrays(path, waiting.pop(), {})
        return record

    monkeypatch.setattr(records, "read_record", overtaken)
    np.testing.assert_array_equal(load_arrays(path, "")[0]["rows"], SECOND["rows"])


def test_each_file_is_synced_before_its_rename_and_its_folder_after(tmp_path, monkeypatch):
    steps, fsync, replace = [], os.fsync, Path.replace
    monkeypatch.setattr(os, "fsync", lambda file: steps.append(os.fstat(file).st_ino) or fsync(file))
    monkeypatch.setattr(Path, "replace", lambda draft, path: steps.append(path) or replace(draft, path))
    save_arrays(tmp_path / "model.json", FIRST, {})
    files = [*tmp_path.glob("*.safetensors"), tmp_path / "model.json"]
    assert steps == [step for file in files for step in (file.stat().st_ino, file, tmp_path.stat().st_ino)]


@pytest.mark.parametrize("syncs_that_work", [0, 2])
def test_a_disk_that_fails_late_leaves_the_earlier_arrays(tmp_path, monkeypatch, syncs_that_work):
    path, room = tmp_path / "model.json", iter(range(syncs_that_work))
    save_arrays(path, FIRST, {})

    def flush(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(storage.os, "fsync", flush)
    with pytest.raises(KeeError, match=r"No space left.*Free some"):
        save_arrays(path, SECOND, {})
    np.testing.assert_array_equal(load_arrays(path, "")[0]["rows"], FIRST["rows"])
    assert not list(tmp_path.glob(".draft*"))


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        draft.with_suffix(".log").touch()
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_writer_clears_dead_drafts_and_nothing_else(tmp_path):
    for name in (".draft-0123456789abcdef", ".draft-fedcba9876543210.gone", ".draft-of-my-novel"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "half").touch()
    (tmp_path / ".draft-0123456789abcdef.lock").touch()
    with replacing(tmp_path / "live") as draft:
        draft.touch()
        write(tmp_path / "other", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".draft-of-my-novel", "live", "other"]


def test_a_replaced_file_keeps_its_link_and_its_permissions(tmp_path):
    private, link = tmp_path / ("x" * 255), tmp_path / "link"
    private.touch(0o600)
    link.symlink_to(private)
    write(link, "new")
    assert link.is_symlink()
    assert (private.read_text(), stat.S_IMODE(private.stat().st_mode)) == ("new", 0o600)


def test_a_device_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(KeeError, match="Name a regular file"):
        write(tmp_path / "pipe", "")
    assert (tmp_path / "pipe").is_fifo()


def test_a_second_writer_says_that_it_waits(tmp_path):
    waits, order = threading.Event(), []

    class Told(Progress):
        def note(self, message):
            order.append(message.split(",")[0])
            waits.set()

    def second():
        with locked(tmp_path / "out", Told()):
            order.append("second")

    with locked(tmp_path / "out"):
        (thread := threading.Thread(target=second)).start()
        assert waits.wait(60)
        order.append("first")
    thread.join()
    assert order == ["Waiting for another kee", "first", "second"]


def test_no_changed_bit_of_a_record_goes_unnoticed(tmp_path):
    path, record = tmp_path / "cell.json", {"prediction": [1, 0], "name": "é", "loss": 0.25}
    write_record(path, record)
    whole, refused = path.read_bytes(), 0
    for bit in range(8 * len(whole)):
        changed = (int.from_bytes(whole) ^ 1 << bit).to_bytes(len(whole))
        try:
            assert records.unsealed(changed, path, "").items() >= record.items()
        except records.DamagedError:
            refused += 1
    assert refused > 7 * len(whole)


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
