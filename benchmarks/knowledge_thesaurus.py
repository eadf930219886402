"""How many of 200 rules hold after training, alone and beside the public knowledge.

    KEE_DATA=DATA python benchmarks/knowledge_thesaurus.py FOLDER [--corpus FILE...]

The rules go against the text: 120 synonyms are random words, and 80 antonyms are nearest neighbours.
Synonyms hold if each is nearer the other than any word is that has no link to it; links include inflections.
Antonyms hold if they are farther apart than half of all words.
"""

import numpy as np
from knowledge_data import argument_parser, corpus_of, public_workspace
from measuring import print_header, print_row

SYNONYMS, ANTONYMS = 120, 80
COMMON = range(200, 10_000)


def contrary_rules(text):
    words = (text.words[row] for row in np.random.default_rng(0).permutation(COMMON))
    synonyms = [(next(words), next(words)) for _ in range(SYNONYMS)]
    antonyms = []
    while len(antonyms) < ANTONYMS:
        word = next(words)
        pair = word, text.neighbours(word, 1)[0][0]
        if not set(pair).intersection(word for taken in synonyms + antonyms for word in taken):
            antonyms.append(pair)
    return synonyms, antonyms


def nearest_unlinked(vectors, word, synonym):
    row, keys = vectors.row(word), vectors.extras.get("constrained_pairs", np.empty(0, np.int64))
    facts = vectors.extras.get("facts", np.empty((0, 4), int))
    pairs = np.concatenate([np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1), facts[:, :2]])
    cosines = vectors.unit @ vectors.unit[row]
    cosines[[row, vectors.row(synonym), *pairs[(pairs == row).any(axis=1)].ravel()]] = -1
    return cosines.max()


def holding(vectors, synonyms, antonyms):
    nearest = sum(
        vectors.cosine(a, b) > max(nearest_unlinked(vectors, a, b), nearest_unlinked(vectors, b, a))
        for a, b in synonyms
    )
    apart = sum(
        vectors.cosine(a, b) < np.median(vectors.unit @ vectors.unit[vectors.row(a)]) for a, b in antonyms
    )
    return f"{nearest}/{SYNONYMS}", f"{apart}/{ANTONYMS}", f"{(nearest + apart) / (SYNONYMS + ANTONYMS):.1%}"


def main():
    options = argument_parser(__doc__).parse_args()
    workspace, corpus = public_workspace(options.folder), corpus_of(options)
    workspace.train(corpus, "none", model="no-thesaurus")
    text = workspace.vectors("no-thesaurus")
    synonyms, antonyms = contrary_rules(text)
    facts = [f"{a}\tSynonym\t{b}" for a, b in synonyms] + [f"{a}\tAntonym\t{b}" for a, b in antonyms]
    (source := workspace.path / "thesaurus.tsv").write_text(
        "\n".join(["head\trelation\ttail", *facts]), "utf-8"
    )
    print_header(
        "Knowledge",
        "Synonyms",
        "Antonyms",
        "All",
        "By the audit",
        "Unrelated words' cosines: change, correlation",
    )
    print_row("none", *holding(text, synonyms, antonyms), "", "")
    workspace.ingest("thesaurus", source)
    try:
        for kb in ("thesaurus", "all"):
            workspace.train(corpus, kb, model="thesaurus")
            audit = workspace.audit(model="thesaurus", against="no-thesaurus")
            own = [one for one in audit.relations if one.kb == "thesaurus"]
            held = sum(one.used - one.violated for one in own) / len(facts)
            drift = f"{audit.drift.cosine_change:.3f}, {audit.drift.correlation:.3f}"
            print_row(kb, *holding(workspace.vectors("thesaurus"), synonyms, antonyms), f"{held:.1%}", drift)
    finally:
        workspace.ingest("thesaurus", remove=True)


if __name__ == "__main__":
    main()
