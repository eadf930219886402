"""Every query, as a .cypher file."""

from functools import cache
from importlib.resources import files


@cache
def load_query(name: str) -> str:
    """`name` is the file's path below this package, without its ending."""
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
