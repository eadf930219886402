"""The defaults of the graph's commands."""

from dataclasses import dataclass

from kee.limits import MAX_HOPS
from kee.settings import Settings, setting

PUBLIC_BASES = CONCEPTNET, WORDNET, CAUSECOM = ("conceptnet", "wordnet", "causecom")


@dataclass(frozen=True)
class PathSettings(Settings):
    top: int = setting(5, "Paths to give, at most.", within=(1, 1000))
    hops: int = setting(
        3, "Steps in a path, at most, besides those to the two words' senses.", within=(1, MAX_HOPS)
    )


@dataclass(frozen=True)
class ServerSettings(Settings):
    bolt_port: int = setting(7687, "Port for kee and other drivers; 0 picks a free one.", within=(0, 65535))
    http_port: int = setting(7474, "Port of Neo4j Browser; 0 picks a free one.", within=(0, 65535))
    heap_mb: int = setting(2048, "Java's heap, at most.", within=(256, 1 << 20))
    cache_mb: int = setting(1024, "Neo4j's page cache; the whole of ConceptNet fits.", within=(16, 1 << 20))
