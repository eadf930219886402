"""Public data by name: the user's own copy, else one under KEE_DATA, else a checked download."""

import glob
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kee.errors import KeeError
from kee.files import PathLike
from kee.progress import SILENT, Advance, Progress

_DAVIS = "davise/papers/WinogradSchemas"
_GITHUB = "https://raw.githubusercontent.com"
_SIMILARITY = (
    f"{_GITHUB}/commonsense/conceptnet5/fda1b39607ea6f07e41ddce22d9d5f8360ded581/conceptnet5/support_data"
)


@dataclass(frozen=True)
class Entry:
    file: str
    url: str
    checksum: str | None
    """None only where the address names a commit and the host does not promise the same bytes for it."""
    stand_ins: tuple[str, ...] = ()
    """Other file names that serve when found under KEE_DATA."""


CATALOGUE = {
    "conceptnet": Entry(
        "conceptnet-assertions-5.7.0.csv.gz",
        "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
        "sha256:accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e",
        ("conceptnet-assertions-5.7.0.csv", "english-sample.csv.gz"),
    ),
    "wordnet": Entry(
        "wordnet31.zip",
        f"{_GITHUB}/nltk/nltk_data/gh-pages/packages/corpora/wordnet31.zip",
        "sha256:2a9e7da7d0c17ad875e4171a4d28ae17ab6969c7d67f1cf0f59d65c66d0fdd37",
    ),
    "text8": Entry(
        "text8.gz",
        "https://github.com/RaRe-Technologies/gensim-data/releases/download/text8/text8.gz",
        "md5:68799af40b6bda07dfa47a32612e5364",  # the only hash that gensim-data publishes
        ("text8",),
    ),
    "pdp60": Entry(
        "PDPChallenge2016.xml",
        f"https://cs.nyu.edu/~{_DAVIS}/PDPChallenge2016.xml",
        "sha256:7494a25ce77c9b3d79ce288ac78fe730ae4c15d1b584d3c15b67883c5f8a1e35",
    ),
    "wsc273": Entry(
        "WSCollection.xml",
        f"https://cs.nyu.edu/faculty/{_DAVIS}/WSCollection.xml",
        "sha256:98c845a5b33c109f2c49742e726fac592bbb1fdc3b3706b604de12f9c9f58c91",
    ),
    "litbank": Entry(
        "litbank.tar.gz",
        "https://github.com/dbamman/litbank/archive/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8.tar.gz",
        None,
        ("litbank-coref-conll.tar.xz",),
    ),
    "copa-dev": Entry(
        "copa-dev.xml",
        f"{_GITHUB}/drwiner/COPA/0d59e0efc834004be53ba7569a7793ea8fb13741/datasets/copa-dev.xml",
        "sha256:6251d7d99de4cbc6a2c3323923213e5e73071d286039b97a0908736e2be093bc",
    ),
    "simlex": Entry(
        "SimLex-999.txt",
        f"{_SIMILARITY}/simlex/SimLex-999.txt",
        "sha256:ca00ff8515a36cde32d13c2b83def23f5a167b67db93ebfcfb7dae039ba22c0b",
    ),
    "men-dev": Entry(
        "MEN_dataset_lemma_form.dev",
        f"{_SIMILARITY}/mensim/MEN_dataset_lemma_form.dev",
        "sha256:d7b1b92001d901dc152fa6ab019f061e6494115141f96215ed0bc88dd98f65c1",
    ),
    "men-test": Entry(
        "MEN_dataset_lemma_form.test",
        f"{_SIMILARITY}/mensim/MEN_dataset_lemma_form.test",
        "sha256:8ed8355642271c67f6f4be26ada5192faff54093651d486f0620bbd9ccfeeeda",
    ),
    "ws353": Entry(
        "wordsim353-combined.tab",
        f"{_SIMILARITY}/wordsim-353/combined.tab",
        "sha256:1edf400ed472e796b3be562cf7970b10d749a07874a96ddc77e75fd1006b446c",
    ),
}


def locate(name: str, source: PathLike | None = None, progress: Progress = SILENT) -> Path:
    """The file of a catalogued data set."""
    if source is not None:
        return Path(source).expanduser()
    entry = CATALOGUE[name]
    for file in (entry.file, *entry.stand_ins):
        if found := in_data_folder(file):
            if file != entry.file:
                progress.note(f"KEE_DATA holds no {entry.file}; using {found} for {name}.")
            return found
    return _download(entry, progress)


def resolve(name: PathLike, progress: Progress = SILENT) -> Path:
    """A path that exists, else a data set by its name or its file's, else a file under KEE_DATA."""
    path = Path(name).expanduser()
    # A folder that happens to be called "wordnet" or "simlex" should not hide the data set.
    if path.is_file() or (path.exists() and name not in CATALOGUE):
        return path
    for known, entry in CATALOGUE.items():
        if str(name).lower() in (known, entry.file.lower()):
            return locate(known, None, progress)
    if path.is_absolute() or ".." in path.parts or not (found := in_data_folder(str(path))):
        raise KeeError(f"{name} does not exist. Check the path, or name one of {', '.join(CATALOGUE)}.")
    return found


def in_data_folder(file: str) -> Path | None:
    if not (folder := os.environ.get("KEE_DATA")):
        return None
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise KeeError(f"KEE_DATA is {folder}, which is not a folder. Correct it or unset it.")
    # Unlike Path.rglob, glob follows linked folders, which is how big data is often gathered.
    found = [root / name for name in glob.iglob(f"**/{glob.escape(file)}", root_dir=root, recursive=True)]  # noqa: PTH207
    return min(filter(Path.is_file, found), key=lambda path: (len(path.parts), path), default=None)


def _download(entry: Entry, progress: Progress) -> Path:
    import pooch

    cached = Path(pooch.os_cache("kee")) / entry.file
    if cached.is_file():  # pooch renames a download into place only once it has passed its check
        return cached
    progress.note(f"Downloading {entry.url}")
    pooch.get_logger().setLevel(logging.WARNING)

    def fetch(url: str, draft: str, owner: Any) -> None:
        with progress.task(f"Downloading {entry.file}") as advance:
            pooch.HTTPDownloader(progressbar=_Bar(advance), chunk_size=1 << 20, timeout=30)(url, draft, owner)
        with Path(draft).open("rb") as stream:
            if stream.read(99).lstrip().lower().startswith((b"<!doctype html", b"<html")):
                raise OSError("the server sent a web page")

    try:
        return Path(pooch.retrieve(entry.url, entry.checksum, entry.file, cached.parent, downloader=fetch))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if "hash of downloaded file" in str(error) else _cause(error)
        raise KeeError(
            f"Cannot download {entry.file} ({cause}). Get it from {entry.url} and save it as {cached}, "
            "or under that name in the folder that KEE_DATA names."
        ) from None


def _cause(error: Exception) -> str:
    import requests

    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP {error.response.status_code}"
    return "the connection failed" if isinstance(error, requests.RequestException) else str(error)


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch calls."""

    advance: Advance

    def update(self, size: int) -> None:
        self.advance(size)

    def reset(self) -> None:
        pass

    close = reset
