"""Makes kee/data/word-kinds.tsv.xz from WordNet 3.1 and Faker's lists of given names.

pip install faker && python benchmarks/resolve_lexicon.py
"""

import importlib
import lzma
import pkgutil
import re
import zipfile
from collections import Counter, defaultdict

import faker.providers.person

from kee.catalogue import locate
from kee.solvers.salience.lexicon import KINDS_FILE

# WordNet's lexicographer files, by number.
KINDS = {18: "person", 5: "animal", 14: "group", 15: "place", 28: "time"}
PARTS = {"1": "noun", "2": "verb", "3": "adjective", "5": "adjective"}
# WordNet files these apart, as the tops of its hierarchy.
TOPS = {"person": 18, "individual": 18, "soul": 18, "mortal": 18, "animal": 5, "beast": 5, "creature": 5}
ENGLISH_VOTES = 3


def wordnet_weights():
    """Each word's weight by kind and part of speech: its senses' counts, and a little for early senses."""
    with zipfile.ZipFile(locate("wordnet")) as archive:
        senses, nouns = (
            archive.read(f"wordnet31/{name}").decode().splitlines() for name in ("index.sense", "data.noun")
        )
    spellings = {}
    for fields in (line.split() for line in nouns if not line.startswith(" ")):
        for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
            spellings[fields[0], word.lower()] = word
    weights = defaultdict(Counter)
    for key, synset, rank, count in map(str.split, senses):
        word, part, file = re.match(r"(.+)%(\d):(\d+)", key).groups()
        weight = int(count) + 1 / int(rank) ** 2
        if part == "1":
            word = spellings[synset, word]
            weights[word][KINDS.get(TOPS.get(word, 0) if file == "03" else int(file))] += weight
        weights[word][PARTS.get(part)] += weight
    return weights


def name_votes():
    votes = defaultdict(Counter)
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{locale.name}").Provider
        for gender in ("male", "female"):
            lists = (
                vars(provider).get(f"first_{kind}_{gender}", ()) for kind in ("names", "romanized_names")
            )
            for name in {name for names in lists if not isinstance(names, property) for name in names}:
                if re.fullmatch("[A-ZÀ-Ž][a-zß-ž]+", name):
                    votes[name][gender] += ENGLISH_VOTES if locale.name in ("en_US", "en_GB") else 1
    return votes


def tenths(part, whole):
    return round(10 * part / whole) if whole else 0


def main():
    weights, votes = wordnet_weights(), name_votes()
    rows = []
    for word in sorted({*weights, *votes}):
        weight, vote = weights[word], votes[word]
        is_known_name = word[0].isupper() and (weight["place"] or weight["group"])
        if word.replace("-", "").isalpha() or (is_known_name and word.count("_") == 1):
            total = sum(weight[part] for part in ("noun", "verb", "adjective"))
            parts = [weight[part] and max(1, tenths(weight[part], total)) for part in ("noun", "verb")]
            kinds = [tenths(weight[kind], weight["noun"]) for kind in KINDS.values()]
            if any(numbers := [*parts, *kinds, vote["male"], vote["female"]]):
                rows.append(f"{word.replace('_', ' ')}\t{' '.join(map(str, numbers))}\n")
    KINDS_FILE.write_bytes(lzma.compress("".join(rows).encode()))
    print(f"{len(rows):,} words in {KINDS_FILE}")


if __name__ == "__main__":
    main()
