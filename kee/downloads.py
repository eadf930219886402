"""One file over HTTP. It gets its name only once it is checked, and a cut download is taken up again."""

import hashlib
from pathlib import Path

import requests

from kee.errors import KeeError, prefixed
from kee.files import read_bytes
from kee.progress import Progress
from kee.storage import check_writable, locked, remove, replacing, writing

STALL_SECONDS = 30


class _RefusedError(Exception):
    """The cause, in a few words."""


def download(url: str, path: Path, checksum: str | None, progress: Progress) -> None:
    """`checksum` is as in "sha256:9f86...". A file with none must be compressed, which shows if it is cut."""
    part = path.with_name(f".part-{path.name}")
    with prefixed(f"Cannot download {path.name} to the cache, which XDG_CACHE_HOME moves"):
        check_writable(path)
    with locked(path, progress), writing(path):
        if path.is_file():  # another process was fetching it
            return
        progress.note(f"Downloading {url}")
        try:
            # Only a checksum can tell that the two parts are of one file.
            for start in dict.fromkeys([part.stat().st_size if checksum and part.exists() else 0, 0]):
                _receive(url, part, start, progress)
                if not (flaw := _flaw(part, checksum)):
                    break
                remove(part)
            else:
                raise _RefusedError(flaw)
        except _RefusedError as cause:
            raise KeeError(
                f"Cannot download {path.name} ({cause}). Try again, or get it from {url} and save it as "
                f"{path}, or under that name in the folder that KEE_DATA names."
            ) from None
        with replacing(path) as draft:
            part.rename(draft)


def _receive(url: str, part: Path, start: int, progress: Progress) -> None:
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    try:
        with requests.get(url, headers=headers, stream=True, timeout=STALL_SECONDS) as response:
            if start and response.status_code == requests.codes.range_not_satisfiable:
                return  # nothing is left to send
            if not response.ok:
                raise _RefusedError(f"HTTP {response.status_code}")
            length = response.headers.get("Content-Length", "")
            name, total = part.name.removeprefix(".part-"), int(length) if length.isdecimal() else None
            with (
                progress.task(f"Downloading {name}", total) as advance,
                part.open("ab" if response.status_code == requests.codes.partial_content else "wb") as stream,
            ):
                for block in response.iter_content(1 << 16):
                    advance(stream.write(block))
    except requests.exceptions.SSLError:
        raise _RefusedError("no trusted connection could be made") from None
    except requests.RequestException:
        raise _RefusedError("the connection failed or stalled") from None


def _flaw(part: Path, checksum: str | None) -> str | None:
    with part.open("rb") as stream:
        if checksum:
            algorithm, _, digest = checksum.partition(":")
            if hashlib.file_digest(stream, algorithm).hexdigest() == digest:
                return None
            stream.seek(0)
        if b"<html" in (start := stream.read(500).lower()) or b"<!doctype html" in start:
            return "the server sent a web page"
    if checksum:
        return "its checksum is wrong"
    try:
        # What was not unpacked on the way in is no compressed file, but perhaps the text of an error.
        if sum(map(len, read_bytes(part))) not in (0, part.stat().st_size):
            return None
    except KeeError:
        pass
    return "it is cut short or damaged"
