"""What the graph's commands return."""

from dataclasses import dataclass

from kee.limits import MAX_QUERY_ROWS

EMPTY = "The graph is empty. Run `kee ingest` or `kee pipeline`."
READ_ONLY = "kee runs only queries that read. Change knowledge with `kee ingest`."
NARROW = "Narrow it with WHERE or LIMIT, and bound any path's length."
TOO_MANY_ROWS = f"The query returns over {MAX_QUERY_ROWS:,} rows. {NARROW}"


@dataclass(frozen=True)
class KnowledgeBaseStats:
    facts: int
    relations: dict[str, int]


@dataclass(frozen=True)
class Stats:
    engine: str
    words: int
    synsets: int
    facts: int
    knowledge_bases: dict[str, KnowledgeBaseStats]


@dataclass(frozen=True)
class Step:
    """One fact, as its source states it. `forward` tells whether the path walks it from head to tail."""

    head: str
    relation: str
    tail: str
    forward: bool
    weight: float
    kb: str
    cause_role: str | None = None
    effect_role: str | None = None


@dataclass(frozen=True)
class GraphPath:
    nodes: list[str]
    steps: list[Step]
    cost: float

    def __str__(self) -> str:
        text = self.nodes[0] + ("" if self.steps else " (both are forms of this word)")
        for step, node in zip(self.steps, self.nodes[1:], strict=True):
            roles = f" {step.cause_role}>{step.effect_role}" if step.cause_role else ""
            edge = f"[{step.relation}{roles} {step.weight:.3g} {step.kb}]"
            text += f" -{edge}-> {node}" if step.forward else f" <-{edge}- {node}"
        return text


@dataclass(frozen=True)
class Paths:
    """`start` and `end` are the graph's names for the two words: each itself, its lemmas, or none."""

    start: list[str]
    end: list[str]
    paths: list[GraphPath]


@dataclass(frozen=True)
class ServerStatus:
    running: bool
    bolt: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: str | None = None
    """None where the password is the user's own NEO4J_PASSWORD."""
    pid: int | None = None
