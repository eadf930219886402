"""A run's state between two rounds, and the check that a resumed run is the same run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kee.errors import KeeError
from kee.records import load_arrays, save_arrays
from kee.storage import remove
from kee.vectors import Floats

_REMEDY = "Train again without --resume."


@dataclass
class RunState:
    rounds_done: int = 0
    seconds: float = 0.0
    epochs: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    identity: dict[str, Any]
    """The settings and input hashes that the result depends on."""
    token_caches: Path

    @property
    def _file(self) -> Path:
        return self.folder / "run.json"

    def exists(self) -> bool:
        return self._file.exists()

    def save(self, state: RunState, weights: Floats) -> None:
        arrays = {"weights": weights} if state.rounds_done else {}
        save_arrays(self._file, arrays, {"identity": self.identity, "state": vars(state)})

    def restore(self, weights: Floats) -> RunState:
        arrays, record = load_arrays(self._file, _REMEDY)
        for name, now in self.identity.items():
            before = record["identity"].get(name)
            if before != now and not (name == "corpus" and self._same_tokens(before, now)):
                change = (
                    f"the {name} changed, or how kee reads it"
                    if name in ("corpus", "knowledge")
                    else f"{name.replace('_', '-')} was {before} and is now {now}"
                )
                raise KeeError(f"Cannot resume: {change}. Undo that, or train again without --resume.")
        if arrays:
            weights[:] = arrays["weights"]
        return RunState(**record["state"])

    def remove(self) -> None:
        remove(self.folder)

    def _same_tokens(self, *keys: str) -> bool:
        """A new tokeniser gives each corpus a new key, though it may read this one as the old did."""
        try:
            old, new = (load_arrays(self.token_caches / key[:16] / "words.json", "")[1] for key in keys)
        except KeeError:
            return False
        return old == new
