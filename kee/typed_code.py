"""JSON, TOML and Cypher as they come out of a word processor, a web page or a chat."""

import re
import unicodedata
from itertools import accumulate

from kee.errors import KeeError
from kee.limits import MAX_NESTING

STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
TOO_DEEP = f"It nests over {MAX_NESTING} levels deep. Check that this is the right file."

_SUSPECT = re.compile("[“”„‘’\xa0\u202f`]")
_CURLY = (
    r"“(?:[^“”\n]++|“[^“”\n]*+”)*+”"  # which may quote in its turn
    r'|[„”“][^„“”\n]*+[“”"]'
    r"|(?<!\w)[‘’](?:[^‘’\n]++|(?<=\w)’(?=\w))*+’"
)
_CYPHER_TEXT = rf"{STRING}|'(?:[^'\\\n]++|\\.)*+'?|`(?!``)[^`\n]++`|//.*+|(?s:/\*.*?(?:\*/|\Z))"


def straightened(code: str, verbatim: str) -> str:
    """With straight quotes round each string, plain spaces, and no Markdown fence.

    `verbatim` is a pattern for the language's own strings and comments, which stay as they are.
    """

    def mended(found: re.Match[str]) -> str:
        if found.lastgroup == "curly":
            return '"' + re.sub(r'(?<!\\)"', r'\\"', found[0][1:-1]) + '"'
        return found[0] if found.lastgroup == "verbatim" else " "

    pattern = rf"(?m)^```\w*$|[\xa0\u202f]|(?P<verbatim>{verbatim})|(?P<curly>{_CURLY})"
    return re.sub(pattern, mended, code) if _SUSPECT.search(code) else code


def check_nesting(code: str, verbatim: str) -> None:
    if code.count("[") + code.count("{") > MAX_NESTING:
        steps = (
            1 if found[0] in "[{" else -1 for found in re.finditer(r"[][{}]", re.sub(verbatim, "", code))
        )
        if any(depth > MAX_NESTING for depth in accumulate(steps)):
            raise KeeError(TOO_DEEP)


def plain_cypher(query: str) -> str:
    """Its accents are composed, as the graph's names are."""
    return straightened(unicodedata.normalize("NFC", query), _CYPHER_TEXT)
