"""Users' text within Cypher."""

import re

# Strings, quoted names and comments: what a rewrite of a query must leave alone.
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n]*|/\*[\s\S]*?\*/"""


def quoted(name: str) -> str:
    """A name that Cypher reads as nothing else."""
    return f"`{name.replace('`', '``')}`"


def literal(text: str) -> str:
    """A string that Cypher reads as nothing else."""
    return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"
