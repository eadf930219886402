"""A recipe's file as a table, though a word processor or Windows has had a hand in it."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from kee.errors import KeeError, prefixed
from kee.files import stream_text, with_line_feeds
from kee.limits import MAX_NESTING, MAX_RECIPE_CHARACTERS
from kee.typed_code import STRING, TOO_DEEP, check_nesting, straightened

_LITERAL = r"""#.*+|(?s:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))|'[^'\n]*+'?"""
_VERBATIM = f"{_LITERAL}|{STRING}"
_MENDABLE = re.compile(
    rf"""(?im){_LITERAL}|^[ \t]*+note[ \t]*+=[ \t]*+(?!\"\"\"){STRING}|(?P<string>{STRING})"""
    # 300,000 may be either, and is left for TOML to refuse.
    r"|(?P<value>=[ \t]*+(?:true|false|[-+]?(?:0,\d++|\d++,(?!\d{3}\b)\d++)(?:e[-+]?\d++)?)\b)"
)
_ESCAPE = re.compile(r"""\\(?:([\\"]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|)""")


def read_toml(path: Path, encoding: str) -> dict[str, Any]:
    text = ""
    for block in with_line_feeds(stream_text(path, encoding)):
        if len(text := text + block) > MAX_RECIPE_CHARACTERS:
            raise KeeError(f"{path} has over {MAX_RECIPE_CHARACTERS:,} characters. Name a recipe.")
    text = _MENDABLE.sub(_mended, straightened(unicodedata.normalize("NFC", text), _VERBATIM))
    with prefixed(path):
        check_nesting(text, _VERBATIM)
        # Dots nest too, and tomllib's memory grows with the square of a key's.
        if any(key.count(".") >= MAX_NESTING for key in re.split(r"[\n,=]", re.sub(_VERBATIM, "", text))):
            raise KeeError(TOO_DEEP)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise KeeError(
            f"{path} is not TOML: {error}. Put text in quotes, and write numbers like 300000 or 0.5."
        ) from None


def _mended(found: re.Match[str]) -> str:
    """Any string but the note may be a path, where \\b and \\n start the names of files."""
    if found["string"]:
        return _ESCAPE.sub(lambda escape: escape[0] if escape[1] else "\\\\", found[0])
    return found[0].lower().replace(",", ".") if found["value"] else found[0]
