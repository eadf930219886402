"""Write a made-up dump of ConceptNet 5.7's size and shape, for timing only: its facts mean nothing.

    python benchmarks/make_conceptnet_dump.py dump.csv.gz [--scale 0.1]

The totals are the real dump's and the shares of relations are rough. Rows are sorted, as the real ones are.
Terms are WordNet's words, commonest first, then compounds of them; a few common words are hubs.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from zlib_ng import gzip_ng

from kee.catalogue import locate
from kee.facts import CONCEPTNET_RELATIONS, SENSE
from kee.ingest.wordnet import read_wordnet

ROWS, ENGLISH_ROWS, TERMS = 34_074_917, 3_423_004, 1_500_000
ENGLISH = dict.fromkeys(CONCEPTNET_RELATIONS, 9) | {
    "RelatedTo": 1704, "FormOf": 379, "DerivedFrom": 325, "HasContext": 233, "IsA": 230, "Synonym": 222,
    "UsedFor": 40, "dbpedia/genre": 4, "ExternalURL": 0,
}  # fmt: skip
OTHER = dict.fromkeys(ENGLISH, 20) | {
    "ExternalURL": 9800, "RelatedTo": 7800, "Synonym": 6500, "FormOf": 3600, "HasContext": 600,
    "EtymologicallyRelatedTo": 560, "IsA": 400, "DerivedFrom": 320,
}  # fmt: skip
LANGUAGES = pa.array(["de", "en", "es", "fi", "fr", "it", "ja", "la", "pt", "ru", "zh"])
EN = 1
SENSES = pa.array(["", "", "/a", "/n", "/n", "/n/wn/artifact", "/v"])
SOURCE = '{"contributor": "/s/resource/wiktionary/%s", "process": "/s/process/wikiparsec/2"}'
DETAILS = pa.array(
    f'{{"dataset": "/d/wiktionary/{site}", "license": "cc:by-sa/4.0", '
    f'"sources": [{", ".join([SOURCE % site] * sources)}], "weight": {weight}}}\n'
    for site, sources, weight in [*[("en", 1, 1.0)] * 14, ("fr", 1, 1.0), ("de", 1, 0.5), ("en", 2, 2.828)]
)


def make_terms(count, random):
    """Commonest first."""
    senses = read_wordnet(locate("wordnet")).facts.filter(pc.field("relation") == SENSE)
    tagged = senses.group_by("head", use_threads=False).aggregate([("count", "sum")])
    words = tagged.sort_by([("count_sum", "descending")])["head"].combine_chunks()
    words = pc.replace_substring_regex(words, "[ /]", "_")
    first, second = (words.take(random.integers(0, 9000, count)) for _ in range(2))
    joint = pa.array(["", "_"]).take(random.integers(0, 2, count))
    return pc.unique(pa.concat_arrays([words, pc.binary_join_element_wise(first, second, joint)]))[:count]


def skewed(random, rows, terms, power):
    """Ranks whose frequency falls about as 1/rank, and less steeply as `power` falls below 1."""
    return (30 * (terms / 30 + 1) ** (random.random(rows) ** power) - 30).astype(np.int64)


def relation_rows(relation, english, other, terms, order, random):
    rows = english + other
    languages = random.integers(0, len(LANGUAGES), (2, rows))
    languages[1] = np.where(random.random(rows) < 0.4, EN, languages[0])
    languages[0, (languages == EN).all(axis=0)] = 0
    languages[:, :english] = EN
    ranks = np.stack([skewed(random, rows, len(terms), 0.25), skewed(random, rows, len(terms), 1.0)])
    sorted_rows = np.argsort((languages[0] * len(terms) + order[ranks[0]]) * len(LANGUAGES) + languages[1])
    for part in np.array_split(sorted_rows, rows // 200_000 + 1):
        start, end = (
            join("/c/", LANGUAGES.take(language), "/", terms.take(rank), SENSES.take(rank % len(SENSES)))
            for language, rank in zip(languages[:, part], ranks[:, part], strict=True)
        )
        if relation == "ExternalURL":
            end = join("http://en.wiktionary.org/wiki/", terms.take(ranks[0, part]))
        details = DETAILS.take(random.integers(0, len(DETAILS), len(part)))
        uri = f"/r/{relation}"
        lines = join(f"/a/[{uri}/,", start, "/,", end, f"/]\t{uri}\t", start, "\t", end, "\t", details)
        yield lines.buffers()[2][: pc.sum(pc.binary_length(lines), min_count=0).as_py()]


def join(*pieces):
    return pc.binary_join_element_wise(*pieces, "")


def shares(weights, total):
    edges = np.round(np.cumsum([0, *weights.values()]) * total / sum(weights.values()))
    return dict(zip(weights, np.diff(edges).astype(int), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scale", type=float, default=1.0)
    arguments = parser.parse_args()
    random = np.random.default_rng(1)
    terms = make_terms(round(TERMS * arguments.scale), random)
    order = pc.rank(terms).to_numpy().astype(np.int64) - 1
    english = shares(ENGLISH, ENGLISH_ROWS * arguments.scale)
    other = shares(OTHER, (ROWS - ENGLISH_ROWS) * arguments.scale)
    with gzip_ng.open(arguments.out, "wb", compresslevel=6) as dump:
        for relation in sorted(english):
            for lines in relation_rows(relation, english[relation], other[relation], terms, order, random):
                dump.write(lines)
        print(f"{dump.tell():,} bytes unpacked")


if __name__ == "__main__":
    main()
