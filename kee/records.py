"""What kee stores: JSON records and the arrays that they point to, each with a checksum."""

import errno
import hashlib
import json
import mmap
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kee.errors import KeeError
from kee.storage import HEX_NAME, drafts, locked, publish, remove, replacing, writing

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT_VERSION = 1


class DamagedError(KeeError):
    """A stored file that is missing or not as it was written."""


def damaged(path: Path, remedy: str) -> DamagedError:
    return DamagedError(f"{path} is missing or damaged. {remedy}")


def sealed(record: Mapping[str, Any]) -> str:
    """As JSON, with the format's version and a checksum."""
    content = {"format": FORMAT_VERSION, **record}
    return json.dumps({**content, "checksum": _checksum(content)}, indent=1)


def unsealed(text: bytes, path: Path, remedy: str) -> dict[str, Any]:
    """What `sealed` was given. Before 0.3.0 there was no checksum."""
    try:
        record: dict[str, Any] = json.loads(text)
        stated = record.pop("checksum", None)
        whole, newer = stated in (None, _checksum(record)), record.pop("format") > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, AttributeError):
        whole = False
    if not whole:
        raise damaged(path, remedy)
    if newer:
        raise KeeError(f"{path} was written by a newer kee. Upgrade kee to open it.")
    return record


def _checksum(record: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps(record).encode())


@contextmanager
def _reading(path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise KeeError(f"Cannot read {path}: {error.strerror}. Ask its owner for access.") from None
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.ENOMEM:
            raise MemoryError from None
        raise damaged(path, remedy) from None


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(sealed(record), encoding="utf-8")


def read_record(path: Path, remedy: str) -> dict[str, Any]:
    """`remedy` is the sentence that tells the user how to make the record again."""
    with _reading(path, remedy):
        return unsealed(path.read_bytes(), path, remedy)


def save_arrays(path: Path, arrays: Mapping[str, "NDArray[Any]"], record: Mapping[str, Any]) -> str:
    """Store JSON at `path` and safetensors beside it, and return the hash of the latter.

    The array file is named by its hash and the JSON is renamed last, so the two switch together.
    """
    import numpy as np
    from isal.isal_zlib import crc32
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    with _changing_arrays(path.parent), writing(path), drafts(path.parent) as folder:
        array_draft, record_draft = folder / "arrays", folder / "record"
        try:
            save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, array_draft)
        except SafetensorError as error:
            if not (number := re.search(r"os error (\d+)", str(error))):
                raise
            raise OSError(int(number[1]), error) from None
        with _mapped(array_draft) as content:
            digest = hashlib.sha256(content).hexdigest()
            text = sealed({**record, "arrays": digest, "arrays_crc32": crc32(content)})
        record_draft.write_text(text, encoding="utf-8")
        shutil.copymode(record_draft, array_draft)  # safetensors makes a file that only its owner may read
        publish(array_draft, _array_file(path, digest))
        publish(record_draft, path)
    return digest


def remove_arrays(path: Path) -> None:
    """Undo `save_arrays`, if there is anything to undo."""
    with _changing_arrays(path.parent):
        remove(path)


@contextmanager
def _changing_arrays(folder: Path) -> Iterator[None]:
    """One writer at a time. Afterwards the arrays that no record points to go, a killed writer's too."""
    with locked(folder / "arrays"):
        yield
        for file in folder.glob(f"*-{HEX_NAME}.safetensors"):
            path = folder / f"{file.stem.rpartition('-')[0]}.json"
            with suppress(KeeError):  # a record that cannot be read keeps its arrays
                if not path.exists() or file != _array_file(path, read_record(path, "").get("arrays")):
                    remove(file)


def load_arrays(path: Path, remedy: str) -> tuple[dict[str, "NDArray[Any]"], dict[str, Any]]:
    """What `save_arrays` stored, with the arrays' hash under "arrays". Changes to them stay in memory."""
    record = read_record(path, remedy)
    while True:
        try:
            arrays = _read_arrays(_array_file(path, record.get("arrays")), record, remedy)
            return arrays, {key: value for key, value in record.items() if key != "arrays_crc32"}
        except DamagedError:
            stale, record = record, read_record(path, remedy)
            if record.get("arrays") == stale.get("arrays"):  # else a writer replaced both meanwhile
                raise


def _read_arrays(file: Path, record: Mapping[str, Any], remedy: str) -> dict[str, "NDArray[Any]"]:
    """Views of the mapped file: safetensors' own reader copies, which takes longer than a look-up."""
    import numpy as np
    from isal.isal_zlib import crc32

    with _reading(file, remedy):
        content = _mapped(file)
        if "arrays_crc32" in record:
            whole = crc32(content) == record["arrays_crc32"]
        else:
            whole = hashlib.sha256(content).hexdigest() == record.get("arrays")
    if not whole:
        raise damaged(file, remedy)
    start = 8 + int.from_bytes(content[:8], "little")
    data, arrays = np.frombuffer(content, np.uint8, offset=start), {}
    for name, entry in json.loads(content[8:start]).items():
        kind = entry["dtype"]  # as in F32, I64 and U8
        dtype = "?" if kind == "BOOL" else f"<{kind[0].lower()}{int(kind[1:]) // 8}"
        arrays[name] = data[slice(*entry["data_offsets"])].view(dtype).reshape(entry["shape"])
    return arrays


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as stream:
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)


def _array_file(path: Path, digest: object) -> Path:
    return path.with_name(f"{path.stem}-{str(digest)[:16]}.safetensors")
