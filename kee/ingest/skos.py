"""SKOS thesauri, in Turtle, N-Triples or RDF/XML."""

import logging
import re
from collections import Counter, defaultdict
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.facts import IS_A, RELATED_TO, SIMILAR_TO, SYNONYM, Reading
from kee.files import file_start, read_text
from kee.ingest.own_facts import Group, Triple, reading_of, synonym_facts
from kee.ingest.settings import IngestSettings
from kee.xml_guard import checked_xml

if TYPE_CHECKING:
    from rdflib import Node

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_LINKS = {
    "broader": IS_A,
    "broadMatch": IS_A,
    "narrower": IS_A,
    "narrowMatch": IS_A,
    "related": RELATED_TO,
    "relatedMatch": RELATED_TO,
    "closeMatch": SIMILAR_TO,
    "exactMatch": SYNONYM,
}
_XML = re.compile(r"\s*+<(\?xml|!--|!DOCTYPE|[\w:]*RDF\b)")
_TURTLE = re.compile(r"(?im)^[ \t]*+(@prefix\s|@base\s|prefix\s+\S*:\s*<|(<\w+:\S+>|_:\S+)\s+<\w+:)")
_NO_LOG = logging.NullHandler()

Statements = dict[str, dict[tuple["Node", "Node"], None]]
"""By predicate, each distinct subject and object."""


def is_rdf(start: str) -> bool:
    return bool(_XML.match(start) or _TURTLE.search(start))


def read_skos(path: Path, settings: IngestSettings) -> Reading:
    """A concept's labels are synonyms, and its links join preferred labels."""
    statements = _parse(path, settings.encoding)
    skipped: Counter[str] = Counter()
    labels: dict[Node, list[str]] = defaultdict(list)
    for kind in ("prefLabel", "altLabel", "hiddenLabel"):
        for concept, text, language in sorted(_labels(statements, kind), key=lambda label: label[1]):
            if language is None or f"{language.lower()}-".startswith(f"{settings.language.lower()}-"):
                labels[concept].append(text)
            else:
                skipped["label in another language"] += 1
    triples: list[Triple] = []
    for link, relation in _LINKS.items():
        for ends in statements[_SKOS + link]:
            head, tail = reversed(ends) if link.startswith("narrow") else ends
            if head in labels and tail in labels:
                triples.append((labels[head][0], relation, labels[tail][0]))
            else:
                skipped["link to a concept with no label"] += 1
    groups = [Group(str(concept), terms) for concept, terms in sorted(labels.items(), key=itemgetter(1))]
    return reading_of(chain(synonym_facts(path, groups), sorted(triples)), skipped, settings.cased)


def _parse(path: Path, encoding: str) -> Statements:
    from rdflib import Graph

    statements: Statements = defaultdict(dict)

    class Sink(Graph):
        """Most of a thesaurus is notes and dates, and a Graph would index each three ways."""

        def add(self, triple: tuple["Node", "Node", "Node"]) -> "Sink":
            if (predicate := str(triple[1])).startswith((_SKOS, _SKOS_XL)):
                statements[predicate][triple[0], triple[2]] = None
            return self

    # rdflib logs a traceback for each odd date or address, which kee does not use.
    logging.getLogger("rdflib").addHandler(_NO_LOG)
    is_xml = _XML.match(file_start(path))
    text = "".join(checked_xml(path, encoding)) if is_xml else read_text(path, encoding)
    try:
        Sink().parse(data=text, format="xml" if is_xml else "turtle")
        "".join(str(label) for pairs in statements.values() for _, label in pairs).encode()  # no "\ud800"
    except MemoryError:
        raise
    except Exception as error:  # rdflib's parsers share no error class
        cause = " ".join(str(error).split())[:120]
        raise KeeError(f"{path} is not whole Turtle or RDF/XML ({cause}). Export the SKOS again.") from None
    return statements


def _labels(statements: Statements, kind: str) -> list[tuple["Node", str, str | None]]:
    forms = dict(iter(statements[_SKOS_XL + "literalForm"]))
    extended = [(concept, forms[label]) for concept, label in statements[_SKOS_XL + kind] if label in forms]
    found = [*statements[_SKOS + kind], *extended]
    return [(concept, str(label), getattr(label, "language", None)) for concept, label in found]
