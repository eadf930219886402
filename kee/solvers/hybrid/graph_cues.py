"""What the graph says of each candidate: causes and effects in its role, and paths to the pronoun's words."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from kee.cypher import load_query
from kee.graph.paths import PathFinder
from kee.graph.results import GraphPath
from kee.graph.store import GraphStore
from kee.inflections import lemmas_of
from kee.problems import PronounProblem
from kee.solvers.content_words import base_form, content_words, is_negated
from kee.solvers.hybrid.cues import Cue
from kee.solvers.mentions import Mentions, Span, find_mentions, word_set

_CLAUSE_ENDS = word_set("and but because so since although though when while as if after before that until")
_BE = word_set("is are was were be been being got get gets isn't aren't wasn't weren't")
_WORDS_AFTER, _WORDS_BEFORE = 5, 2
_CONTEXT_WORDS = 2
_HOPS = 2
_COST_SCALE = 3.0
_REMEMBERED_PAIRS = 65_536


class Predicate(NamedTuple):
    word: str
    role: str
    """As CauseCom has them, such as "passive-negative"."""


class GraphCues:
    def __init__(self, store: GraphStore) -> None:
        self._store, self._links, self._finder = store, store.links(None), PathFinder(store)
        self._path = lru_cache(_REMEMBERED_PAIRS)(self._find_path)

    def __call__(self, problems: Sequence[PronounProblem]) -> list[list[Cue]]:
        located = [find_mentions(problem) for problem in problems]
        words = {word.lower() for mentions in located for word in mentions.words}
        forms = words.union(*map(lemmas_of, words))
        known = {node.name: node.degree for node in self._links.nodes(sorted(forms))}
        roles = [
            [_predicates(mentions, span, known) for span in (mentions.pronoun, *mentions.candidates)]
            for mentions in located
        ]
        pairs = self._causal_pairs({each.word for own in roles for mention in own for each in mention})
        return [
            [*_causal_cues(own[0], own[1:], pairs), *self._path_cues(mentions, own[0])]
            for mentions, own in zip(located, roles, strict=True)
        ]

    def _causal_pairs(self, words: set[str]) -> Mapping[tuple[Predicate, Predicate], list[dict[str, Any]]]:
        pairs = defaultdict(list)
        rows = self._store.run(load_query("causal/between"), words=sorted(words)).to_pylist() if words else []
        for row in rows:
            cause, effect = (Predicate(row[end], row[f"{end}_role"]) for end in ("cause", "effect"))
            pairs[cause, effect].append(row)
        return pairs

    def _path_cues(self, mentions: Mentions, predicates: list[Predicate]) -> Iterator[Cue]:
        heads = {
            choice: mentions.words[span.end - 1] for choice, span in enumerate(mentions.candidates) if span
        }
        # "Bill" is no bill, and a path for the other candidate alone would tell only which is a name.
        if not all(head.islower() for head in heads.values()):
            return
        for word in [each.word for each in predicates if each.word not in heads.values()][:_CONTEXT_WORDS]:
            for choice, head in heads.items():
                if path := self._path(word, head):
                    yield Cue("path", choice, math.exp(-path.cost / _COST_SCALE), path.steps[0].kb, str(path))

    def _find_path(self, word: str, head: str) -> GraphPath | None:
        return next((path for path in self._finder.paths(word, head, 1, _HOPS).paths if path.steps), None)


def _predicates(mentions: Mentions, span: Span | None, known: Mapping[str, float]) -> list[Predicate]:
    """With no parser: it does what follows it, and undergoes what stands just before it."""
    if span is None:
        return []
    words = [word.lower() for word in mentions.words]
    stops = {i for other in (mentions.pronoun, *mentions.candidates) if other for i in range(*other)}

    def clause(places: range) -> Iterator[str]:
        for i in places:
            if not 0 <= i < len(words) or i in stops or words[i] in _CLAUSE_ENDS:
                return
            yield words[i]

    found = []
    after = list(clause(range(span.end, span.end + _WORDS_AFTER)))
    for i, word in enumerate(after):
        passive = not _BE.isdisjoint(after[:i]) and base_form(word, known) != word and word[-3:] != "ing"
        found += [Predicate(base, _role(passive, after[:i])) for base in content_words(word, known)]
    before = list(clause(range(span.start - 1, span.start - 3 - _WORDS_BEFORE, -1)))
    for i, word in enumerate(before[:_WORDS_BEFORE]):
        role = _role("by" not in before[:i], before[i:])
        found += [Predicate(base, role) for base in content_words(word, known)]
    return list(dict.fromkeys(found))


def _role(passive: bool, nearby: list[str]) -> str:
    return (
        f"{'passive' if passive else 'active'}-{'negative' if is_negated(' '.join(nearby)) else 'positive'}"
    )


def _causal_cues(
    of_pronoun: list[Predicate],
    of_candidates: list[list[Predicate]],
    pairs: Mapping[tuple[Predicate, Predicate], list[dict[str, Any]]],
) -> Iterator[Cue]:
    for choice, predicates in enumerate(of_candidates):
        for one, other in ((a, b) for a in predicates for b in of_pronoun if a.word != b.word):
            for row in (*pairs.get((one, other), ()), *pairs.get((other, one), ())):
                text = "{cause} ({cause_role}) causes {effect} ({effect_role})".format_map(row)
                yield Cue("cause", choice, min(row["weight"], 1.0), row["kb"], text)
