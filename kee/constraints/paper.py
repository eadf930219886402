"""The inequalities of Liu et al. (2016), each with the weight beta and no margin."""

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kee.constraint_pool import Rule, among
from kee.constraints.drafting import Draft
from kee.constraints.links import SAME_CATEGORY, Kind, Partners
from kee.constraints.screening import Fate, Screening, settle_conflicts
from kee.facts import ANTONYM, HYPERNYM, SYMMETRIC, SYNONYM, is_negative
from kee.graph.settings import CAUSECOM, CONCEPTNET, WORDNET

BETA = 0.01
CAUSAL_VOCABULARY = 7500
# Inequalities for each fact, capped so that WordNet's total stays near the paper's 433,428.
PER_ANTONYM = 8
PER_CATEGORY_MEMBER = 2


def screen_as_paper(screening: Screening) -> None:
    links, words = screening.links, screening.lexicon.words
    unused = links.where(
        lambda kind: (
            kind.relation not in (SYNONYM, ANTONYM, HYPERNYM)
            if kind.kb == WORDNET
            else kind.own and is_negative(kind.relation) and kind.relation != ANTONYM
        )
    )
    screening.drop(unused, Fate.NO_WEIGHT)
    phrase = np.asarray(pc.match_substring(words, " "))
    screening.drop(
        (phrase[links.head] | phrase[links.tail]) & ~links.where(lambda kind: kind.own), Fate.PHRASE
    )
    causal = links.where(lambda kind: kind.kb == CAUSECOM)
    commonest = np.union1d(links.head[causal], links.tail[causal])[:CAUSAL_VOCABULARY]
    screening.drop(causal & (np.maximum(links.head, links.tail) > commonest.max(initial=0)), Fate.NOT_SAMPLED)
    # The paper lets its public bases disagree, and takes ConceptNet's antonyms for links.
    own = among(links[links.where(lambda kind: kind.own)].keys(), links.head, links.tail)
    before = screening.fates.copy()
    settle_conflicts(screening)
    screening.fates[~own] = before[~own]


def draft_as_paper(draft: Draft) -> None:
    _linked_before_unlinked(draft)
    _synonyms_before_antonyms(draft)
    _same_category_before_another(draft)
    _nearer_in_hierarchy_before_farther(draft)


def _rules(draft: Draft) -> NDArray[np.int32]:
    """The rule of each kind of link."""
    return np.array([_rule(draft, kind) for kind in draft.links.kinds], np.int32)


def _rule(draft: Draft, kind: Kind) -> int:
    return draft.rule(Rule(kind.relation, kind.kb, BETA * draft.factor(kind), 0.0))


def _linked_before_unlinked(draft: Draft) -> None:
    """The ConceptNet rule, which users' facts follow too, and the CauseCom rule."""
    links = draft.links
    causal = links[links.where(lambda kind: kind.kb == CAUSECOM)]
    others = links[links.where(lambda kind: kind.kb == CONCEPTNET or (kind.own and kind.relation != ANTONYM))]
    symmetric = others.where(lambda kind: kind.relation in SYMMETRIC)
    others = others.turned(symmetric & (draft.random.random(len(others)) < 0.5))
    for facts, candidates in (
        (others, np.arange(len(draft.lexicon))),
        (causal, np.union1d(causal.head, causal.tail)),
    ):
        strangers = draft.strangers.draw(facts.head, candidates)
        draft.add(facts.head, facts.tail, facts.head, strangers, _rules(draft)[facts.kind])


def _synonyms_before_antonyms(draft: Draft) -> None:
    links = draft.links[draft.links.where(lambda kind: kind.kb != CONCEPTNET)]
    synonyms, antonyms = links.of(SYNONYM).both_ways(), links.of(ANTONYM).both_ways()
    antonyms = antonyms[np.arange(len(antonyms)).repeat(PER_ANTONYM)]
    word = antonyms.head
    synonym = Partners(synonyms.head, synonyms.tail).draw(word, draft.random)
    draft.add(word, synonym, word, antonyms.tail, _rules(draft)[antonyms.kind])


def _same_category_before_another(draft: Draft) -> None:
    word, category, _ = draft.categories
    if not len(word):
        return
    first, own_category = word.repeat(PER_CATEGORY_MEMBER), category.repeat(PER_CATEGORY_MEMBER)
    sibling = Partners(category, word).draw(own_category, draft.random)
    first, sibling = first[first != sibling], sibling[first != sibling]
    outsider = draft.strangers.draw(first, np.unique(word))
    outsider[draft.share_a_category(first, outsider)] = -1
    draft.add(first, sibling, first, outsider, _rule(draft, Kind(WORDNET, SAME_CATEGORY)))


def _nearer_in_hierarchy_before_farther(draft: Draft) -> None:
    """A synonym comes before a hypernym, and a hypernym before a word two steps up.

    The distance between two words is that of their nearest senses.
    """
    everything = draft.screening.links
    synonyms, parents = draft.links.of(SYNONYM, WORDNET).both_ways(), draft.links.of(HYPERNYM, WORDNET)
    same = everything.of(SYNONYM, WORDNET).keys()
    near = np.union1d(same, everything.of(HYPERNYM, WORDNET).keys())
    parents = parents[~among(same, parents.head, parents.tail)]
    ends = draft.source.ask("two_steps_up")
    lower, upper = (draft.lexicon.rows(column) for column in ends.columns)
    far = (np.minimum(lower, upper) >= 0) & (lower != upper) & ~among(near, lower, upper)
    lower, upper = np.unique([lower[far], upper[far]], axis=1)
    word, rule = parents.head, _rules(draft)[parents.kind]
    grandparent = Partners(lower, upper).draw(word, draft.random)
    synonym = Partners(synonyms.head, synonyms.tail).draw(word, draft.random)
    upwards = (grandparent >= 0) & ((synonym < 0) | (draft.random.random(len(word)) < 0.5))
    nearer, farther = np.where(upwards, parents.tail, synonym), np.where(upwards, grandparent, parents.tail)
    draft.add(word, nearer, word, farther, rule)
