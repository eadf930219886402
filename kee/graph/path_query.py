"""A query that finds given paths again, for pasting into Neo4j Browser. It runs on both engines."""

import re
from collections.abc import Iterable

from kee.cypher import load_query
from kee.facts import KNOWN_RELATIONS, SYNSET, WORD
from kee.graph.quoting import literal
from kee.graph.results import GraphPath
from kee.graph.schema import ROLES

_SYNSET_ID = re.compile(r"wn\w*:.+\.[nvasr]\.\d+")


def path_query(paths: Iterable[GraphPath]) -> str:
    """Empty where there are no paths."""
    return "UNION ALL\n".join(dict.fromkeys(map(_one_path, paths))).strip()


def _one_path(path: GraphPath) -> str:
    pattern, conditions = _node(path.nodes[0]), []
    for number, (step, node) in enumerate(zip(path.steps, path.nodes[1:], strict=True), 1):
        # An edge drawn by hand has no kb.
        known = {"kb": step.kb != "manual" and step.kb, **{role: getattr(step, role) for role in ROLES}}
        properties = ", ".join(f"{key}: {literal(value)}" for key, value in known.items() if value)
        edge = f":{step.relation}"
        if step.relation not in KNOWN_RELATIONS:  # a user's name may be anything, so it stays a string
            edge = f"r{number}"
            conditions.append(f"type({edge}) = {literal(step.relation)}")
        edge = f"[{edge} {{{properties}}}]" if properties else f"[{edge}]"
        pattern += (f"-{edge}->" if step.forward else f"<-{edge}-") + _node(node)
    where = f"\nWHERE {' AND '.join(conditions)}" if conditions else ""
    return load_query("graph/one_path").format(pattern=pattern, conditions=where)


def _node(name: str) -> str:
    return f"(:{SYNSET if _SYNSET_ID.fullmatch(name) else WORD} {{name: {literal(name)}}})"
