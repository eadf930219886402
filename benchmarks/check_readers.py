"""Compare kee's readers with the tools whose files they read, on real data found through KEE_DATA.

    python benchmarks/check_readers.py [--conceptnet-lite PYTHON]

PYTHON is the interpreter of a separate environment that has conceptnet-lite installed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from kee.catalogue import locate, resolve
from kee.facts import SYMMETRIC
from kee.files import read_bytes
from kee.ingest.conceptnet import read_conceptnet
from kee.ingest.conceptnet_lite import read_conceptnet_lite
from kee.ingest.wordnet import read_wordnet
from kee.text import normalise

POINTERS = {
    "Hypernym": "hypernyms",
    "InstanceOf": "instance_hypernyms",
    "SimilarTo": "similar_tos",
    "Causes": "causes",
    "Entails": "entailments",
    "PartOf": "part_holonyms",
    "MemberOf": "member_holonyms",
    "MadeOf": "substance_meronyms",
    "Category": "topic_domains",
}
BUILD = "import sys, conceptnet_lite.db as db; db.load_dump_to_db(*sys.argv[1:], delete_dump=False)"


class Reader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """NLTK would otherwise want WordNet 3.0 too."""


def nltk_facts(folder):
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        wordnet = Reader(str(folder / "wordnet31"), None)

    def name(synset):
        lemma = synset.lemmas()[0].name().lower()
        senses = wordnet._lemma_pos_offset_map[lemma][synset.pos().replace("s", "a")]
        return f"wn31:{lemma}.{synset.pos()}.{senses.index(synset.offset()) + 1:02}"

    for synset in wordnet.all_synsets():
        for relation, method in POINTERS.items():
            yield from ((name(synset), relation, name(other)) for other in getattr(synset, method)())
        for lemma in synset.lemmas():
            yield normalise(lemma.name()), "Sense", name(synset)
            yield from (
                (normalise(lemma.name()), "Antonym", normalise(other.name())) for other in lemma.antonyms()
            )
            yield from ((name(synset), "Category", name(other.synset())) for other in lemma.topic_domains())


def check_wordnet(folder):
    shutil.unpack_archive(locate("wordnet"), folder)
    start = time.process_time()
    facts = read_wordnet(locate("wordnet")).facts
    middle = time.process_time()
    theirs = {
        (tail, relation, head) if relation in SYMMETRIC and tail < head else (head, relation, tail)
        for head, relation, tail in nltk_facts(folder)
        if head != tail
    }
    print(f"WordNet: kee {middle - start:.1f} s, NLTK {time.process_time() - middle:.1f} s of CPU")
    triples = zip(*facts.select(["head", "relation", "tail"]).to_pydict().values(), strict=True)
    return same({fact for fact in triples if fact[1] in {*POINTERS, "Sense", "Antonym"}}, theirs)


def check_conceptnet_lite(folder, python):
    dump, database = folder / "dump.csv", folder / "conceptnet.db"
    samples = ("official-test-assertions.csv", "multilingual-sample.csv.gz", "english-sample.csv.gz")
    dump.write_bytes(b"".join(block for sample in samples for block in read_bytes(resolve(sample))))
    subprocess.run([python, "-c", BUILD, dump, database], check=True, capture_output=True)
    readings = read_conceptnet_lite(database, "en"), read_conceptnet(dump, "en")
    print(f"conceptnet-lite: {readings[0].rows:,} rows")
    facts = [set(zip(*one.facts.to_pydict().values(), strict=True)) for one in readings]
    return same(*facts) and readings[0].skipped == readings[1].skipped


def same(ours, theirs):
    print(f"  {len(ours & theirs):,} agree, {len(ours ^ theirs):,} differ", *list(ours ^ theirs)[:5])
    return ours == theirs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conceptnet-lite", metavar="PYTHON")
    python = parser.parse_args().conceptnet_lite
    with tempfile.TemporaryDirectory() as folder:
        checks = [check_wordnet(Path(folder)), not python or check_conceptnet_lite(Path(folder), python)]
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()
