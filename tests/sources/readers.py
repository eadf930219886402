"""Each reader of users' files, with a small clean file for it. The samples are model-written."""

import math
import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kee.corpus import corpus_files, read_corpus
from kee.embeddings.vector_files import find_vectors, read_vector_file
from kee.facts import normalised
from kee.ingest.mining.sentences import select_sentences
from kee.ingest.settings import IngestSettings
from kee.ingest.sources import find_source, read_source
from kee.progress import SILENT
from kee.text import normalise, tokenise
from kee.word_pairs import read_word_pairs

ROUNDS = int(os.environ.get("KEE_TEST_ROUNDS", "1"))

NOTICE = "  1 WordNet 3.1 Copyright 2011 by Princeton University.\n"
WORDNET = {
    "data.noun": NOTICE
    + "00000010 05 n 01 animal 0 001 ~ 00000020 n 0000 | a being\n"
    + "00000020 05 n 02 goose 0 Wild_Goose 0 002 @ 00000010 n 0000 ;u 00000030 n 0000 | a bird\n"
    + "00000030 18 n 02 fool 0 goose 1 001 + 00000010 v 0101 | a silly one | truly\n"
    + "00000040 05 n 01 zyzzyva 0 001 @ 00000010 n 0000 | a weevil\n",
    "data.verb": "00000010 32 v 01 trick 0 002 > 00000020 v 0000 * 00000020 v 0000 01 + 09 00 | dupe\n"
    + "00000020 32 v 01 err 0 000 01 + 02 00 | to be wrong\n",
    "data.adj": "00000010 00 a 01 hot 0 002 ! 00000020 a 0101 & 00000030 a 0000 | warm\n"
    + "00000020 00 a 01 cold(p) 0 002 ! 00000010 a 0101 ;c 00000010 n 0000 | not warm\n"
    + "00000030 00 s 01 baking 0 001 & 00000010 a 0000 | very hot\n",
    "data.adv": "",
    "index.sense": "animal%1:05:00:: 00000010 1 0\ngoose%1:05:00:: 00000020 1 3\n"
    + "goose%1:18:01:: 00000030 2 0\n"
    + "wild_goose%1:05:00:: 00000020 1 0\nfool%1:18:00:: 00000030 1 0\nzyzzyva%1:05:00:: 00000040 1 0\n"
    + "trick%2:32:00:: 00000010 4 0\nerr%2:32:00:: 00000020 1 0\nhot%3:00:00:: 00000010 1 0\n"
    + "cold%3:00:00:: 00000020 2 0\nbaking%5:00:00:hot:00 00000030 1 0\n",
    "noun.exc": "geese goose\n",
    **dict.fromkeys(["verb.exc", "adj.exc", "adv.exc"], ""),
}
SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""@prefix skos: <{SKOS}> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
<urn:a> skos:prefLabel "Café"@en, "Kaffeehaus"@de; skos:altLabel "bistro"@en-GB; skos:related <urn:none> .
<urn:b> xl:prefLabel [ xl:literalForm "eatery" ]; skos:narrower <urn:a> .
"""
RDF_XML = f"""<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
<Concept rdf:about="urn:a"><prefLabel xml:lang="en">Café</prefLabel><altLabel>bistro</altLabel>
<broader rdf:resource="urn:b"/></Concept><Concept rdf:about="urn:b"><prefLabel>eatery</prefLabel></Concept>
</rdf:RDF>"""
PROSE = "Ann's dog was praised because it found the café.\n\nThe sky is blue, and it didn't rain.\n"
BOOK = (
    "The Project Gutenberg eBook of Dogs\n\n*** START OF THE PROJECT GUTENBERG EBOOK DOGS ***\n\n"
    + PROSE.replace("was ", "was\n")
    + "\n*** END OF THE PROJECT GUTENBERG EBOOK DOGS ***\n\nHow to hear about\nnew eBooks.\n"
)
WIKIPEDIA = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">\n<page><ns>0</ns><revision>\n'
    "<text>Ann's {{cite|x}}[[Coffee|café]].</text></revision></page>\n</mediawiki>\n"
)
ASSERTIONS = "".join(
    f'/a/[/r/IsA/,{head}/,{tail}/]\t/r/IsA\t{head}\t{tail}\t{{"weight": 2.5}}\n'
    for head, tail in (("/c/en/café/n", "/c/en/eatery"), ("/c/en/crohn's", "/c/en/bowel_disease"))
)


def read_facts(kb, path, encoding="utf-8", **options):
    settings = IngestSettings(encoding=encoding, **options)
    reading = read_source(kb, find_source(kb, path, SILENT), settings, SILENT)
    facts = reading.facts.to_pylist()
    assert reading.rows == len(facts) + sum(reading.skipped.values())
    assert all(fact["head"] and fact["relation"] and fact["tail"] for fact in facts)
    assert all(0 < fact["weight"] < math.inf for fact in facts)
    if kb != "wordnet":  # whose synsets have ids, not words
        assert normalised(reading.facts["head"]).to_pylist() == [normalise(fact["head"]) for fact in facts]
    return sorted(tuple(fact.values()) for fact in facts)


def read_lines(path, encoding="utf-8"):
    text = "".join(read_corpus(corpus_files([path]), encoding))
    return [words for line in text.split("\n") if (words := tokenise(line))]


def read_sentences(path, encoding="utf-8"):
    blocks = read_corpus(corpus_files([path]), encoding)
    return [sentence.lower() for block in blocks for sentence in select_sentences(block).candidates]


def read_pairs(path, encoding="utf-8"):
    return [tuple(map(normalise, pair)) for pair in read_word_pairs(path, encoding)]


def read_vectors(path, encoding="utf-8"):
    vectors = read_vector_file(find_vectors(path), encoding=encoding)
    assert len(set(vectors.words)) == len(vectors.matrix)
    assert np.isfinite(vectors.matrix).all()
    return list(zip(map(str.lower, vectors.words), vectors.matrix.tolist(), strict=True))


class Reader(NamedTuple):
    read: Callable
    sample: str
    is_table: bool = False
    """Its sample is parted by tabs, and a spreadsheet could have saved it."""


own = partial(read_facts, "mine")
READERS = {
    "corpus": Reader(read_lines, PROSE),
    "book": Reader(read_lines, BOOK),
    "wikipedia": Reader(read_lines, WIKIPEDIA),
    "mining": Reader(read_sentences, PROSE),
    "facts": Reader(
        own, "head\trelation\ttail\tweight\ncafé\tIsA\teatery\t0.5\nCrohn's\tIsA\tills\t2\n", True
    ),
    "bare facts": Reader(own, "café\tIsA\tplace to eat\t0.5\nCrohn's\tSynonym\tileitis\t2\n", True),
    "thesaurus": Reader(own, "term\tsynonyms\tbroader\ncafé\tbistro\teatery\nCrohn's\tileitis\t\n", True),
    "synonyms": Reader(own, "café\tbistro\tcoffee shop\tdiner\nCrohn's\tileitis\ntv\ttelly\n", True),
    "turtle": Reader(own, TURTLE),
    "rdf/xml": Reader(own, RDF_XML),
    "conceptnet": Reader(partial(read_facts, "conceptnet"), ASSERTIONS),
    "causecom": Reader(
        partial(read_facts, "causecom"),
        "cause\tcause_role\teffect\tcount\tstrength\nsauté\tactive-positive\tbrown\t3\t0.25\n",
        True,
    ),
    "pairs": Reader(read_pairs, "word1\tword2\tscore\ncafé\ttea\t7.5\nCrohn's\tileitis\t9\n", True),
    "glove": Reader(read_vectors, "café\t0.5\t-1\nnew_york\t2\t0.25\ndon't\t1\t3\n", True),
    "word2vec": Reader(read_vectors, "2 2\ncafé 0.5 -1\ndon't 1 3\n"),
}
