"""Links that no fact states but the facts imply. Only usable facts take part, so none held out does."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from kee.constraint_pool import Rows, Tier, among
from kee.constraints.drafting import Draft
from kee.constraints.lexicon import positions
from kee.constraints.links import (
    DERIVED,
    INDIRECT_ANTONYM,
    INFLECTION,
    SAME_CATEGORY,
    Kind,
    Links,
    Numbers,
)
from kee.constraints.relations import Recipe
from kee.facts import ANTONYM, is_negative
from kee.graph.settings import WORDNET
from kee.inflections import ADJECTIVE, NOUN, VERB, possible_lemmas

WEAKEST = 0.1
LARGEST_CATEGORY = 60
SHORTEST_OWN_LEMMA = 4
_PARTS = {"n": NOUN, "v": VERB, "a": ADJECTIVE, "s": ADJECTIVE, "r": 8}

Pairs = tuple[Rows, Rows, Numbers]


def derived_links(draft: Draft, recipe: Recipe) -> Links:
    facts = draft.screening.links
    negative = facts.where(lambda kind: is_negative(kind.relation))
    own = facts.where(lambda kind: kind.own)
    close = facts.each(lambda kind: recipe.treatment(kind).tier) <= Tier.BROADER
    derivations = {
        INFLECTION: (_inflections(draft), negative),
        INDIRECT_ANTONYM: (_indirect_antonyms(draft, recipe), negative | close),
        SAME_CATEGORY: (_category_mates(draft), negative | close),
    }
    links = facts[:0]
    for relation, ((head, tail, weight), overruling) in derivations.items():
        barred = np.sort(np.concatenate([facts[overruling | own].keys(), links.keys(), draft.unusable]))
        found = Links(head, tail, np.zeros(len(head), np.int32), weight, (Kind(DERIVED, relation),))
        links += found[~among(barred, head, tail)]
    return links


def _inflections(draft: Draft) -> Pairs:
    """A word that is no lemma itself follows its likeliest one: from WordNet, or a user's term."""
    lexicon, senses = draft.lexicon, draft.source.ask("parts_of_speech")
    letters = pc.replace_substring_regex(senses["synset"], r"^.*\.(\w)\.\d+$", r"\1")
    parts = np.zeros(len(lexicon) + 1, np.int64)  # the last takes the words outside the vocabulary
    bits = np.array([*_PARTS.values(), 0])[positions(letters, pa.array(list(_PARTS)))]
    np.bitwise_or.at(parts, lexicon.rows(senses["word"]), bits)
    own = draft.links[draft.links.where(lambda kind: kind.own)]
    terms = np.append(own.head, own.tail)
    parts[terms[np.asarray(pc.utf8_length(lexicon.words))[terms] >= SHORTEST_OWN_LEMMA]] |= NOUN
    parts[-1] = 0

    guesses = possible_lemmas(lexicon.words)
    form, lemma = np.asarray(guesses["row"]), positions(guesses["lemma"], lexicon.words)
    fits = (parts[form] == 0) & (parts[lemma] & np.asarray(guesses["parts"]) > 0)
    form, likeliest = np.unique(form[fits], return_index=True)
    return form, lemma[fits][likeliest], np.ones(len(form))


def _indirect_antonyms(draft: Draft, recipe: Recipe) -> Pairs:
    """The synonyms of a word are opposed to its antonyms."""
    links = draft.links[draft.links.where(lambda kind: kind.kb == WORDNET)]
    alike = links[links.where(lambda kind: recipe.treatment(kind).tier == Tier.SAME)]
    return _strong_pairs(_square(alike, draft) @ _square(links.of(ANTONYM), draft))


def _category_mates(draft: Draft) -> Pairs:
    """Words under one hypernym. The larger the category, the less that says."""
    word, category, weight = draft.categories
    size = np.bincount(category, weight)[category]
    small = size < LARGEST_CATEGORY
    members = sparse.csr_array(
        ((weight / np.maximum(size, 1) ** 0.25)[small], (word[small], category[small])),
        (len(draft.lexicon), category.max(initial=0) + 1),
    )
    return _strong_pairs(members @ members.T)


def _square(links: Links, draft: Draft) -> sparse.csr_array:
    one_way = sparse.csr_array((links.weight, (links.head, links.tail)), (len(draft.lexicon),) * 2)
    return one_way.maximum(one_way.T)


def _strong_pairs(strengths: sparse.csr_array) -> Pairs:
    pairs = sparse.triu(strengths.maximum(strengths.T), k=1, format="csr").sorted_indices().tocoo()
    strong = pairs.data > WEAKEST
    return pairs.row[strong], pairs.col[strong], pairs.data[strong]
