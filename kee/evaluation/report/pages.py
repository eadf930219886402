"""What the pages share: the templates, and plots of intervals."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from kee.storage import replacing

_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5)
_MOST_TICKS = 6


@dataclass(frozen=True)
class Axis:
    ticks: list[float]

    @classmethod
    def around(cls, values: Iterable[float]) -> "Axis":
        """Round ticks, from just below the least value to just above the greatest."""
        low, *_, high = sorted([*values] * 2)
        spans = ((step, math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)) for step in _STEPS)
        step, first, last = next(span for span in spans if span[2] - span[1] < _MOST_TICKS)
        return cls([round(step * tick, 2) for tick in range(first, max(last, first + 1) + 1)])

    def at(self, value: float) -> float:
        """In percent of its length."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


def short_name(dataset: str) -> str:
    return Path(dataset.removeprefix("gensim:")).name


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def write_page(path: Path, template: str, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"as": format, "short": short_name}
    environment.policies["json.dumps_function"] = _compact_json
    page = environment.get_template(template).render(values, axis=Axis.around, version=version("kee"))
    write_text(path, page)


def _compact_json(value: Any, **_: Any) -> str:
    return json.dumps(value, default=vars, separators=(",", ":"))
