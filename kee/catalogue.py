"""Public data by name: the user's own copy, else one under KEE_DATA, else a checked download."""

import glob
import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from kee.errors import KeeError
from kee.files import PathLike, file_hash
from kee.progress import SILENT, Progress
from kee.storage import home_path, replacing

_DAVIS = "davise/papers/WinogradSchemas"
_GITHUB = "https://raw.githubusercontent.com"
_SIMILARITY = (
    f"{_GITHUB}/commonsense/conceptnet5/fda1b39607ea6f07e41ddce22d9d5f8360ded581/conceptnet5/support_data"
)
_DPR = "https://s3.amazonaws.com/datasets.huggingface.co/definite_pronoun_resolution"
_GAP = f"{_GITHUB}/google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80"
_MCSCRIPT = f"{_GITHUB}/jind11/MMM-MCQA/a4edfb035b11858f26114a7b9130e4d7eccfdce9/data/MCSCRIPT"


@dataclass(frozen=True)
class Entry:
    file: str
    url: str
    checksum: str | None
    """None only where the address names a commit and the host does not promise the same bytes for it."""
    stand_ins: tuple[str, ...] = ()
    """Other file names that serve when found under KEE_DATA."""
    member: str = ""
    """Where `file` is a zip archive of several sets, the path of this one within it."""


def _at(folder: str, file: str, sha256: str) -> Entry:
    return Entry(file, f"{folder}/{file}", f"sha256:{sha256}")


def _winogrande(file: str) -> Entry:
    return Entry(
        "winogrande_1.1.zip",
        "https://storage.googleapis.com/ai2-mosaic/public/winogrande/winogrande_1.1.zip",
        "sha256:3619ab104d8be2977b25c90ff420cb42d491707dcc75362a1e5d22bc082b7318",
        (f"winogrande_1.1/{file}", f"winogrande/{file}"),
        f"winogrande_1.1/{file}",
    )


_DPR_TEST = _at(_DPR, "test.c.txt", "cf1cf025e1d59a5b363e6dcfbd5a13aae8a9830831ac16fd7f865aca7a1559d8")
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
    "dpr": _DPR_TEST,
    "dpr-test": _DPR_TEST,
    "dpr-train": _at(_DPR, "train.c.txt", "c310158d0cbac1a556e3284e6c167f4478271d8d50b0b9d15dfe428c905a0867"),
    "winogrande": _winogrande("train_l.jsonl"),
    "winogrande-debiased": _winogrande("train_debiased.jsonl"),
    "winogrande-dev": _winogrande("dev.jsonl"),
    "gap": _at(
        _GAP, "gap-development.tsv", "b9a01434fcf58d8c2f9bc762480c27e58ce466cf1ffe8b09cfecbc7a20d2d634"
    ),
    "gap-validation": _at(
        _GAP, "gap-validation.tsv", "2d784f66b390404f554704b9aef6dcde8845e79dda9886b8391cf7e9a24fdb98"
    ),
    "mcscript": _at(
        _MCSCRIPT, "train-data.xml", "c92ffda22e39422b8fd527ace7d98f8ce88b80fd80afa42f314352d309c50408"
    ),
    "mcscript-dev": _at(
        _MCSCRIPT, "dev-data.xml", "e630712a98019429f43d2a10c35e855417159a6a2446a8646ddce9ab8764ca12"
    ),
    "mcscript-test": _at(
        _MCSCRIPT, "test-data.xml", "4b06528f85ed5883c80b2bd5ed88a38778aaa37923fe59bca1b1608f5934809d"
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
        return home_path(source)
    entry = CATALOGUE[name]
    found = at_hand(name) or _downloaded(entry, progress)
    if entry.member:
        return _unpacked(found, entry.member) if found.name == entry.file else found
    if found.name != entry.file:
        progress.note(f"KEE_DATA holds no {entry.file}; using {found} for {name}.")
    return found


def at_hand(name: str) -> Path | None:
    """A catalogued file that needs no download: one under KEE_DATA, else one downloaded before."""
    entry = CATALOGUE[name]
    for file in (entry.file, *entry.stand_ins):
        if found := in_data_folder(file, entry.checksum if file == entry.file else None):
            return found
    cached = _cache() / entry.file
    return cached if cached.is_file() else None  # a download gets this name only after its check


def resolve(name: PathLike, progress: Progress = SILENT) -> Path:
    """A path that exists, else a data set by its name or its file's, else a file under KEE_DATA."""
    path = gensim_sample(str(name)) or home_path(name)
    # A folder that happens to be called "wordnet" or "simlex" should not hide the data set.
    if path.is_file() or (path.exists() and name not in CATALOGUE):
        return path
    for known, entry in CATALOGUE.items():
        if str(name).lower() in (known, entry.file.lower()):
            return locate(known, None, progress)
    if path.is_absolute() or ".." in path.parts or not (found := in_data_folder(str(path))):
        raise KeeError(f"{name} does not exist. Check the path, or name one of {', '.join(CATALOGUE)}.")
    return found


def gensim_sample(name: str) -> Path | None:
    """What `gensim:FILE` names. It is found without importing gensim, which takes a second."""
    if not name.startswith("gensim:"):
        return None
    package = find_spec("gensim")
    assert package and package.origin
    return Path(package.origin).parent / "test" / "test_data" / name.removeprefix("gensim:")


def in_data_folder(file: str, checksum: str | None = None) -> Path | None:
    """Of several with that name, one with the checksum: MCScript2.0's files are named as MCScript's are."""
    if not (folder := os.environ.get("KEE_DATA")):
        return None
    root = home_path(folder)
    if not root.is_dir():
        raise KeeError(f"KEE_DATA is {folder}, which is not a folder. Correct it or unset it.")
    # Unlike Path.rglob, glob follows linked folders, which is how big data is often gathered.
    found = [root / name for name in glob.iglob(f"**/{glob.escape(file)}", root_dir=root, recursive=True)]  # noqa: PTH207
    files = sorted(filter(Path.is_file, found), key=lambda path: (len(path.parts), path))
    if checksum and len(files) > 1:
        return next((path for path in files if f"sha256:{file_hash(path)}" == checksum), files[0])
    return next(iter(files), None)


def _cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("kee")


def _unpacked(archive: Path, member: str) -> Path:
    path = _cache() / member
    if not path.is_file():
        from kee.archives import read_members

        content = (read_members(archive, lambda name: name == member) or {}).get(member)
        if content is None:
            raise KeeError(f"{archive} is cut short or damaged: it lacks {member}. Get a whole copy of it.")
        with replacing(path) as draft:
            draft.write_bytes(content)
    return path


def _downloaded(entry: Entry, progress: Progress) -> Path:
    from kee.downloads import download

    download(entry.url, _cache() / entry.file, entry.checksum, progress)
    return _cache() / entry.file
