"""The inputs of breadth.py, made from a seed. They have the shape of real data, and mean nothing.

    python benchmarks/breadth_inputs.py FILE KIND AMOUNT SEED

Words are the bundled WordNet's, in a seeded order, and then compounds of them, drawn by Zipf's law.
"""

import json
import sys
import zlib
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from make_conceptnet_dump import ENGLISH, join, relation_rows, shares, skewed
from xopen import xopen

from kee.facts import SENSE
from kee.ingest.starter import read_starter
from kee.storage import replacing

DIM = 300
BLOCK = 50_000
NAMES = "Ann Mia Ruth Clara Emma Alice John Peter Tom Henry Paul George"
# N is a noun, V a verb, D its past, A an adjective and P a name. About 6% have a causal connective.
SENTENCES = {
    "The A N of the N D a N in the N .": 22,
    "P D the N , and the A N D it to a N .": 14,
    "The N was A , and the N of N and N D to V the A N with a N .": 26,
    "P D to V his N , and he D the N .": 8,
    "She D her A N with P in the N .": 8,
    "The N and the N D a N of N .": 16,
    "P D the N because she was A .": 3,
    "The N was A , so they D the N .": 3,
}


class Generator:
    def __init__(self, seed, name):
        self.seed, self.random = seed, np.random.default_rng([seed, zlib.crc32(name.encode())])

    @cached_property
    def parts(self):
        """Nouns, verbs and adjectives, roughly commonest first. The same for every file of a seed."""
        senses = read_starter().facts.filter(pc.field("relation") == SENSE)
        senses = senses.filter(pc.match_substring_regex(senses["head"], "^[a-z]{3,}$"))
        random, parts = np.random.default_rng(self.seed), {}
        for slot, letters in {"N": "n", "V": "v", "A": "as"}.items():
            chosen = senses.filter(pc.match_substring_regex(senses["tail"], rf"\.[{letters}]\.\d+$"))
            uses = chosen.group_by("head", use_threads=False).aggregate([("count", "sum")])
            weights = (uses["count_sum"].to_numpy() + 1) * random.lognormal(0, 1, len(uses))
            parts[slot] = uses["head"].take(np.argsort(-weights)).combine_chunks()
        return parts | {"D": pc.replace_substring_regex(parts["V"], "e?$", "ed", max_replacements=1)}

    def terms(self, count, slots="NVA", joints=("",)):
        """Commonest first."""
        columns = [self.parts[slot] for slot in slots]
        ranks = np.concatenate([np.arange(len(column)) / len(column) for column in columns])
        words, nouns = pa.concat_arrays(columns).take(np.argsort(ranks, kind="stable")), self.parts["N"]
        drawn = np.random.default_rng(self.seed).integers(0, len(nouns), (count + count // 4, 3))
        joint = pa.array(joints).take(drawn[:, 2] % len(joints))
        compounds = join(nouns.take(drawn[:, 0]), joint, nouns.take(drawn[:, 1]))
        return pc.unique(pa.concat_arrays([words, compounds]))[:count]

    def zipf(self, count, among):
        return skewed(self.random, count, among, 1.0)

    def text(self, words):
        """Blocks of bytes. A paragraph is a line, and a few are as long as a chapter."""
        fixed = sorted({word for shape in SENTENCES for word in shape.split() if word not in "NVDAP"})
        slots = {word: [word] for word in fixed} | self.parts | {"P": NAMES.split(), "\n": ["\n"]}
        slots["N"] = self.terms(max(words // 40, 1000), "N")
        columns = [pa.array(column, pa.string()) for column in slots.values()]
        spaces = [" " * (slot not in ".,\n") for slot in slots]
        spelled = pa.concat_arrays(map(join, spaces, columns))
        sizes = np.array(list(map(len, columns)))
        shapes = [shape.split() for shape in SENTENCES] + [["\n"]]
        table = np.full((len(shapes), max(map(len, shapes))), -1)
        for row, shape in zip(table, shapes, strict=True):
            row[: len(shape)] = [list(slots).index(slot) for slot in shape]
        odds = np.array(list(SENTENCES.values())) / sum(SENTENCES.values())
        left = max(round(words / (odds @ [len(shape) - 1 - shape.count(",") for shape in shapes[:-1]])), 1)
        for start in range(0, left, BLOCK):
            chosen = self.random.choice(len(odds), min(BLOCK, left - start), p=odds)
            chosen[0] = 1  # so that even the shortest text has a pronoun to resolve
            ends = np.ceil(self.random.lognormal(1, 1.5, len(chosen))).cumsum().astype(int)
            kinds = table[np.insert(chosen, ends[ends < len(chosen)], len(odds))]
            kinds = kinds[kinds >= 0]
            ranks = np.minimum(self.zipf(len(kinds), sizes[kinds]), sizes[kinds] - 1)
            yield (
                _bytes(spelled.take((sizes.cumsum() - sizes)[kinds] + ranks)).replace(b"\n ", b"\n").lstrip()
            )
            yield b"\n\n"

    def sentences(self, count):
        text = b"".join(self.text(20 * count + 100)).decode()
        return [f"{sentence.strip()}." for sentence in text.split(".")[:count]]

    def picks(self, slot, count):
        """Two different words for each of `count`."""
        words, first = self.parts[slot], self.zipf(count, 2000)
        second = first + self.random.integers(1, 200, count)
        return zip(words.take(first).to_pylist(), words.take(second).to_pylist(), strict=True)

    def thesaurus(self, facts):
        """Synonyms come in small groups, and broader and related terms are often hubs."""
        terms = self.terms(max(facts // 3, 100), joints=("", "", "", " "))
        relations = {"Synonym": 0.3, "IsA": 0.25, "RelatedTo": 0.35, "PartOf": 0.07, "Antonym": 0.03}
        relation = self.random.choice(len(relations), facts, p=list(relations.values()))
        head, order = skewed(self.random, facts, len(terms), 0.4), self.random.permutation(len(terms))
        fellow = order.take(np.argsort(order)[head] ^ self.random.integers(1, 4, facts), mode="clip")
        tail = np.where(relation == 0, fellow, self.zipf(facts, len(terms)))
        names = pa.array(list(relations)).take(relation)
        yield b"head,relation,tail\n"
        yield _bytes(join(terms.take(head), ",", names, ",", terms.take(tail), "\n"))

    def conceptnet(self, facts):
        terms = self.terms(max(round(facts / 2.3), 100), joints=("", "_"))
        order = pc.rank(terms).to_numpy().astype(np.int64) - 1
        for relation, rows in sorted(shares(ENGLISH, facts).items()):
            yield from relation_rows(relation, rows, 0, terms, order, self.random) if rows else ()

    def binary_vectors(self, words):
        return self._vectors(words, (np.arange(-9999, 10_000) / 1e4).astype("<f4"), b" ")

    def text_vectors(self, words):
        digits = [f" {value / 1e4:.4f}".ljust(8, "0") for value in range(-9999, 10_000)]
        return self._vectors(words, np.array(digits, "S8"), b"")

    def _vectors(self, words, numbers, joint):
        """In word2vec's layout. Each word lies near one of a thousand topics."""
        terms, topics = self.terms(words).to_pylist(), self.random.normal(0, 600, (1000, DIM))
        yield f"{words} {DIM}\n".encode()
        for start in range(0, words, 5000):
            block = terms[start : start + 5000]
            values = topics[self.zipf(len(block), 1000)] + self.random.integers(
                -1500, 1500, (len(block), DIM)
            )
            rows = numbers[values.astype(int) + 9999]
            yield b"".join(
                word.encode() + joint + row.tobytes() + b"\n" for word, row in zip(block, rows, strict=True)
            )

    def pairs(self, count):
        for pair in self.picks("N", count):
            yield "\t".join([*pair, f"{self.random.uniform(0, 10):.2f}\n"]).encode()

    def pronouns(self, count):
        drawn = self.sentences(count), *(self.picks(slot, count) for slot in "NDA")
        for opening, nouns, (verb, _), (adjective, _) in zip(*drawn, strict=True):
            before = f"{opening} The {nouns[0]} {verb} the {nouns[1]} because "
            problem = {"text": f"{before}it was {adjective}.", "pronoun": "it", "offset": len(before)}
            yield self._item(**problem, candidates=[f"the {noun}" for noun in nouns])

    def questions(self, count):
        """Five to a story of about 200 words, as in MCScript."""
        sentences = self.sentences(15 * (count // 5 + 1))
        for number, (nouns, verbs) in enumerate(
            zip(*(self.picks(slot, count) for slot in "NV"), strict=True)
        ):
            story = " ".join(sentences[number // 5 * 15 :][:15])
            question = f"What did they {verbs[0]}?"
            yield self._item(story=story, question=question, choices=[f"The {noun}" for noun in nouns])

    def causes(self, count):
        yield b"<copa-corpus>\n"
        sentences = self.sentences(3 * count)
        for number in range(count):
            kind, answer = self.random.choice(["cause", "effect"]), self.random.integers(1, 3)
            parts = "<p>{}</p><a1>{}</a1><a2>{}</a2>".format(*sentences[3 * number : 3 * number + 3])
            yield f'<item asks-for="{kind}" most-plausible-alternative="{answer}">{parts}</item>\n'.encode()
        yield b"</copa-corpus>\n"

    def probes(self, _):
        """The words that look-ups ask for: the two largest hubs, and two of middling rank."""
        terms = self.terms(100).to_pylist()
        yield json.dumps({"hub": terms[0], "hub2": terms[1], "word": terms[60], "word2": terms[90]}).encode()

    def _item(self, **fields):
        return json.dumps({**fields, "answer": int(self.random.integers(2))}).encode() + b"\n"


def _bytes(texts):
    return texts.buffers()[2][: pc.sum(pc.binary_length(texts)).as_py()].to_pybytes()


def main():
    path, kind, amount, seed = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
    with replacing(path) as draft, xopen(draft, "wb", compresslevel=1, threads=0) as stream:
        stream.writelines(getattr(Generator(seed, path.name), kind)(amount))


if __name__ == "__main__":
    main()
