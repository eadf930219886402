"""Reading a document from the start, and ranking each pronoun's candidates on the way."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kee.solvers.salience.discourse import Discourse
from kee.solvers.salience.document import Document
from kee.solvers.salience.features import Features
from kee.solvers.salience.network import Network
from kee.solvers.salience.phrases import Kind, Phrase
from kee.vectors import Floats

_REMEMBERED = 0.02


class Ranking(NamedTuple):
    pronoun: Phrase
    candidates: list[Phrase]
    """The likeliest first, one for each entity."""
    probabilities: list[float]
    """What they lack of 1 is the chance that none is right."""
    rows: Floats
    """The features of "none", and then of each candidate."""


def rank_pronouns(document: Document, network: Network, wanted: Iterable[Phrase] = ()) -> Iterator[Ranking]:
    """Those `wanted` are ranked even if they look like dummies."""
    discourse = Discourse(document)
    features = Features(document, discourse)
    pronouns = {*document.pronouns, *wanted}
    for phrases in document.phrases:
        for phrase in phrases:
            if phrase.kind != Kind.PRONOUN:
                discourse.read_noun(phrase)
            elif phrase not in pronouns:
                discourse.read_pronoun(phrase, {})
            else:
                ranking = _rank(phrase, discourse.candidates(phrase), features, network)
                likely = zip(ranking.candidates, ranking.probabilities, strict=True)
                discourse.read_pronoun(phrase, {one.entity: p for one, p in likely if p >= _REMEMBERED})
                yield ranking


def _rank(pronoun: Phrase, candidates: list[Phrase], features: Features, network: Network) -> Ranking:
    rows = features.rows(pronoun, candidates)
    scores = network.scores(rows)
    shares = np.exp(scores - np.logaddexp.reduce(scores))[1:]
    order = (-shares).argsort(kind="stable")
    return Ranking(pronoun, [candidates[i] for i in order], shares[order].tolist(), rows[[0, *(order + 1)]])
