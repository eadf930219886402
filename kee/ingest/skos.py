"""SKOS thesauri, in Turtle, N-Triples or RDF/XML."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from kee.errors import KeeError
from kee.facts import IS_A, RELATED_TO, SIMILAR_TO, SYNONYM, Reading
from kee.files import read_bytes, read_text
from kee.ingest.own_knowledge import Triple, reading_of, synonym_pairs
from kee.ingest.settings import IngestSettings

if TYPE_CHECKING:
    from rdflib import Graph, Node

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
_XML = re.compile(rb"\s*<(\?xml|!--|!DOCTYPE|[\w:]*RDF\b)")
_TURTLE = re.compile(rb"(?im)^\s*(@prefix\s|@base\s|prefix\s+\S*:\s*<|<https?://\S+>\s+<)")


def is_rdf(start: bytes) -> bool:
    return bool(_XML.match(_ascii(start)) or _TURTLE.search(_ascii(start)))


def read_skos(path: Path, settings: IngestSettings) -> Reading:
    """A concept's labels are synonyms, and its links join preferred labels."""
    graph = _parse(path, settings.encoding)
    skipped: Counter[str] = Counter()
    labels: dict[Node, list[str]] = defaultdict(list)
    for kind in ("prefLabel", "altLabel", "hiddenLabel"):
        for concept, text, language in sorted(_labels(graph, kind), key=lambda label: label[1]):
            if language is None or f"{language.lower()}-".startswith(f"{settings.language.lower()}-"):
                labels[concept].append(text)
            else:
                skipped["label in another language"] += 1
    triples: list[Triple] = []
    for concept, terms in labels.items():
        triples += synonym_pairs(terms, f"{path}, {concept}")
    for link, relation in _LINKS.items():
        for ends in _pairs(graph, _SKOS + link):
            head, tail = reversed(ends) if link.startswith("narrow") else ends
            if head in labels and tail in labels:
                triples.append((labels[head][0], relation, labels[tail][0]))
            else:
                skipped["link to a concept with no label"] += 1
    return reading_of(sorted(triples), skipped, settings.cased)


def _parse(path: Path, encoding: str) -> "Graph":
    from rdflib import Graph

    content = b"".join(read_bytes(path))
    is_xml = _XML.match(_ascii(content[:1024]))  # XML declares its own encoding
    data = content if is_xml else read_text(path, encoding)
    try:
        return Graph().parse(data=data, format="xml" if is_xml else "turtle")
    except Exception as error:  # rdflib's parsers share no error class
        cause = " ".join(str(error).split())[:120]
        raise KeeError(f"{path} is not whole Turtle or RDF/XML ({cause}). Export the SKOS again.") from None


def _labels(graph: "Graph", kind: str) -> list[tuple["Node", str, str | None]]:
    forms = dict(_pairs(graph, _SKOS_XL + "literalForm"))
    extended = [
        (concept, forms[label]) for concept, label in _pairs(graph, _SKOS_XL + kind) if label in forms
    ]
    found = _pairs(graph, _SKOS + kind) + extended
    return [(concept, str(label), getattr(label, "language", None)) for concept, label in found]


def _pairs(graph: "Graph", predicate: str) -> list[tuple["Node", "Node"]]:
    from rdflib import URIRef

    return list(graph.subject_objects(URIRef(predicate)))


def _ascii(start: bytes) -> bytes:
    """Enough of any Unicode encoding to tell the syntax."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
