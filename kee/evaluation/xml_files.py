"""Data sets in XML."""

import re
from pathlib import Path
from xml.etree import ElementTree

from kee.errors import KeeError
from kee.plain_text import one_line
from kee.xml_guard import checked_xml

_UNREAD_DTD = re.compile(r"<!DOCTYPE[^][<>]*>")


def read_xml(path: Path, encoding: str) -> ElementTree.Element:
    """The names of elements and attributes are in lower case, and have no namespace."""
    content = "".join(checked_xml(path, encoding))
    # Where a DTD is named but not read, the parser drops an unknown entity from an attribute without a word.
    content = _UNREAD_DTD.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), content, count=1)
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise KeeError(f"{path} is not well-formed XML ({error}). Mend it there.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
        element.attrib = {name.lower(): value for name, value in element.items()}
    return root


def text_of(element: ElementTree.Element | None) -> str:
    """All the text within, on one line and without padding."""
    return "" if element is None else one_line("".join(element.itertext()))


def attribute(element: ElementTree.Element, name: str) -> str:
    return one_line(element.get(name, ""))
