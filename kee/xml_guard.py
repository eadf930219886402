"""What every XML file passes through before a parser builds anything from it. Nothing is ever fetched."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn
from xml.parsers import expat

from kee import limits
from kee.errors import KeeError
from kee.file_kinds import refuse_web_page
from kee.files import DEFAULT_ENCODING, file_start, stream_text

_DECLARATION = re.compile(r"^\s*+<\?xml[^>]*>")
# A file that is really UTF-16 has a byte order mark; .NET declares it of UTF-8 files too.
_DECLARED = re.compile(r"""(?i)\s*+<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([\w.:-]+)""")


def checked_xml(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    """The text in blocks, less its declaration. `encoding`, if not the default, outranks the declared one."""
    if encoding == DEFAULT_ENCODING and (declared := _DECLARED.match(file_start(path))):
        encoding = declared[1]
    guard = _Guard(path)
    for number, block in enumerate(stream_text(path, encoding)):
        if number == 0:
            refuse_web_page(path, block)
            block = _DECLARATION.sub(lambda found: " " + "\n" * found[0].count("\n"), block)
        guard.feed(block)
        yield block
    guard.feed("")


class _Guard:
    def __init__(self, path: Path) -> None:
        self._path, self._depth, self._room = path, 0, 1 << 20
        self._sizes = dict.fromkeys(("amp", "lt", "gt", "quot", "apos"), 1)
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self._declare, self._skip

    def feed(self, block: str) -> None:
        """An empty block ends the file."""
        self._room += limits.MAX_ENTITY_GROWTH * len(block)
        try:
            self._parser.Parse(block, not block)
        except expat.ExpatError as error:
            raise KeeError(
                f"{self._path} is not whole, well-formed XML ({error}). Mend it there, or get a whole copy."
            ) from None

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > limits.MAX_XML_DEPTH:
            self._refuse(f"elements nest over {limits.MAX_XML_DEPTH} deep. Check that this is the right file")

    def _close(self, name: str) -> None:
        self._depth -= 1

    def _declare(self, name: str, is_parameter: bool, value: str | None, *source: Any) -> None:
        if value is None:
            self._refuse(f"the entity {name!r} is another file, which kee never fetches. Write it out")
        within = re.findall(r"&([^#;&]+);", value)
        size = len(value) + sum(self._sizes.get(other, limits.MAX_ENTITY_CHARACTERS) for other in within)
        if size > limits.MAX_ENTITY_CHARACTERS:
            self._refuse(
                f"the entity {name!r} may grow to over {limits.MAX_ENTITY_CHARACTERS:,} characters. "
                "Write it out"
            )
        self._sizes[name] = max(size, self._sizes.get(name, 0))
        self._parser.CharacterDataHandler = self._count

    def _count(self, text: str) -> None:
        self._room -= len(text)
        if self._room < 0:
            self._refuse(f"entities grow the text over {limits.MAX_ENTITY_GROWTH} times. Write them out")

    def _skip(self, name: str, is_parameter: bool) -> None:
        self._refuse(f"the entity {name!r} is not declared in the file. Write its character instead")

    def _refuse(self, message: str) -> NoReturn:
        raise KeeError(f"{self._path}, line {self._parser.CurrentLineNumber}: {message}.")
