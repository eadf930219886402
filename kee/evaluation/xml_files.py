"""Data sets in XML. The standard parser never fetches an entity or a DTD, and limits entity expansion."""

import re
from pathlib import Path
from xml.etree import ElementTree

from kee.errors import KeeError
from kee.files import read_bytes

_UNREAD_DTD = re.compile(rb"<!DOCTYPE[^][<>]*>")


class _PlacedBuilder(ElementTree.TreeBuilder):
    """Remembers the open elements, so that a fault can name its item."""

    def __init__(self) -> None:
        super().__init__()
        self._open: list[ElementTree.Element] = []

    def start(self, tag: str, attributes: dict[str, str], /) -> ElementTree.Element:
        self._open.append(super().start(tag, attributes))
        return self._open[-1]

    def end(self, tag: str, /) -> ElementTree.Element:
        self._open.pop()
        return super().end(tag)

    def place(self) -> str:
        return "".join(f", in {item.tag} {item.get('id')!r}" for item in self._open if item.get("id"))


def read_xml(path: Path) -> ElementTree.Element:
    builder, content = _PlacedBuilder(), b"".join(read_bytes(path))
    # Where a DTD is named but not read, the parser drops an unknown entity from an attribute without a word.
    content = _UNREAD_DTD.sub(lambda found: re.sub(rb"[^\n]", b" ", found[0]), content, count=1)
    try:
        return ElementTree.fromstring(content, ElementTree.XMLParser(target=builder))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise KeeError(
            f"{path} is not whole, well-formed XML ({error}{builder.place()}). "
            "Mend it there, or get a whole copy of it."
        ) from None


def text_of(element: ElementTree.Element | None) -> str:
    """All the text within, on one line and without padding."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
