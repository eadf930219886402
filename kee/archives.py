"""Zip and tar archives, read into memory. No member's name ever becomes a path to write to."""

import io
import tarfile
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from kee import limits
from kee.errors import KeeError
from kee.file_kinds import is_hidden
from kee.files import check_expansion, first_bytes, read_bytes, reading, regular_file, zip_faults


def read_members(path: Path, wanted: Callable[[str], bool]) -> dict[str, bytes] | None:
    """The content of the files whose names are `wanted`, or None if this is no archive."""
    found: dict[str, bytes] = {}
    unpacked = 0

    def takes(name: str, size: int) -> bool:
        nonlocal unpacked
        if name.count("/") > limits.MAX_FOLDER_DEPTH:
            raise KeeError(f"{path} nests over {limits.MAX_FOLDER_DEPTH} folders deep. Pack it again.")
        if is_hidden(name) or not wanted(name):
            return False
        if size > limits.MAX_MEMBER_BYTES:
            raise KeeError(f"{name} in {path} is over {limits.MAX_MEMBER_BYTES:,} bytes. Unpack it.")
        check_expansion(path, path.stat().st_size, unpacked := unpacked + size)
        return True

    with reading(path):
        if zipfile.is_zipfile(regular_file(path)):
            with zip_faults(), zipfile.ZipFile(path) as archive:
                for member in archive.infolist():
                    if member.filename[-1:] != "/" and takes(member.filename, member.file_size):
                        with archive.open(member) as stream:
                            # Given no size, zipfile unpacks a member that lies about its own in full.
                            found[member.filename] = stream.read(member.file_size + 1)
        elif first_bytes(path)[257:262] == b"ustar":
            blocks = read_bytes(path)
            try:
                with tarfile.open(fileobj=_Stream(blocks), mode="r|") as tape:
                    for file in tape:
                        if file.isfile() and takes(file.name, file.size) and (data := tape.extractfile(file)):
                            found[file.name] = data.read()
            except (tarfile.TarError, ValueError) as error:
                raise EOFError(error) from None
            deque(blocks, maxlen=0)  # the checksum of a compressed file stands at its end
        else:
            return None
    return found


class _Stream(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._block = blocks, io.BytesIO()

    def readinto(self, buffer: Any, /) -> int:
        if not (size := self._block.readinto(buffer)):
            self._block = io.BytesIO(next(self._blocks, b""))
            return self._block.readinto(buffer)
        return size
