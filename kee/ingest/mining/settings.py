"""The only home of mining defaults."""

import math
from dataclasses import dataclass

from kee.files import DEFAULT_ENCODING
from kee.settings import Settings, available_cores, setting


@dataclass(frozen=True)
class MineSettings(Settings):
    words: int = setting(
        7500, "Use this many of the commonest verbs and adjectives; 0 uses all.", within=(0, math.inf)
    )
    min_count: int = setting(1, "Leave out pairs seen less often.", within=(1, math.inf))
    min_strength: float = setting(0.0, "Leave out weaker pairs.", within=(0, 1))
    examples: bool = setting(True, "Write an example sentence for each pair.")
    threads: int = setting(available_cores(), "Parsing processes.", within=(1, 1024))
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of text files that have no byte order mark.")
