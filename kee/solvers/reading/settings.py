"""The only home of the fitted readers' defaults."""

from dataclasses import dataclass

from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_SEED, Settings, setting


@dataclass(frozen=True)
class PaperSettings(Settings):
    dev: str = setting("", "Questions to stop by. Else mcscript-dev, or a tenth of your own stories.")
    hidden: int = setting(64, "Hidden units.", within=(1, 1024))
    epochs: int = setting(10, "Passes over the questions, at most.", within=(1, 1000))
    patience: int = setting(4, "Passes with no gain on dev after which fitting stops.", within=(1, 1000))
    learning_rate: float = setting(8e-3, "Adam's learning rate, at its peak.", within=(1e-9, 1e9))
    threads: int = setting(1, "CPU threads.", within=(1, 1024))
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, 2**63 - 1))
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of a data set that has no byte order mark.")


@dataclass(frozen=True)
class ReaderSettings(PaperSettings):
    epochs: int = setting(6, "Passes over the questions, at most.", within=(1, 1000))
    learning_rate: float = setting(4e-3, "Adam's learning rate, at its peak.", within=(1e-9, 1e9))
    members: int = setting(4, "Networks whose scores are averaged.", within=(1, 64))


READER_SETTINGS: dict[str, type[PaperSettings]] = {
    "reader": ReaderSettings,
    **dict.fromkeys(("elirf", "qa-lstm", "bidaf"), PaperSettings),
}
