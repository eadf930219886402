"""Data sets in XML. The standard parser never fetches an entity or a DTD, and limits entity expansion."""

from pathlib import Path
from xml.etree import ElementTree

from kee.errors import KeeError
from kee.files import read_bytes


def read_xml(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(b"".join(read_bytes(path)))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise KeeError(f"{path} is not whole, well-formed XML ({error}). Get a whole copy of it.") from None


def text_of(element: ElementTree.Element | None) -> str:
    """All the text within, on one line and without padding."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
