from dataclasses import dataclass

from kee.files import DEFAULT_ENCODING
from kee.settings import DEFAULT_SEED, Settings, setting


@dataclass(frozen=True)
class RetrofitSettings(Settings):
    method: str = setting(
        "constraints", "kee's own, or a published one.", among=("constraints", "faruqui", "numberbatch")
    )
    language: str = setting("en", "The rows to take from a file of /c/LANGUAGE/term rows.")
    seed: int = setting(DEFAULT_SEED, "Seed of every random choice.", within=(0, 2**63 - 1))
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of text files that have no byte order mark.")
