"""English endings, for finding the lemma of an inflected word."""

import pyarrow as pa
import pyarrow.compute as pc

NOUN, VERB, ADJECTIVE = 1, 2, 4
SHORTEST_STEM = 2

# (ending, what the lemma has in its place, the lemma's parts of speech), likeliest first.
ENDINGS = (
    ("'s", "", NOUN),
    ("s", "", NOUN | VERB),
    ("es", "", NOUN | VERB),
    ("ies", "y", NOUN | VERB),
    ("men", "man", NOUN),
    ("ed", "e", VERB),
    ("ed", "", VERB),
    ("ied", "y", VERB),
    ("ing", "e", VERB),
    ("ing", "", VERB),
    ("er", "e", ADJECTIVE),
    ("er", "", ADJECTIVE),
    ("ier", "y", ADJECTIVE),
    ("est", "e", ADJECTIVE),
    ("est", "", ADJECTIVE),
    ("iest", "y", ADJECTIVE),
    *(
        (letter * 2 + ending, letter, parts)
        for letter in "bdglmnprt"
        for ending, parts in (("ed", VERB), ("ing", VERB), ("er", ADJECTIVE), ("est", ADJECTIVE))
    ),
)


def lemmas_of(word: str) -> list[str]:
    """`possible_lemmas` for one word, a hundred times sooner than through Arrow."""
    lemmas = (word.removesuffix(ending) + other for ending, other, _ in ENDINGS if word.endswith(ending))
    return [lemma for lemma in lemmas if len(lemma) >= SHORTEST_STEM]


def possible_lemmas(words: pa.Array) -> pa.Table:
    """Rows of (row in `words`, lemma, parts), likeliest first. The lemma need not be a real word."""
    lengths = pc.utf8_length(words)
    last = pc.utf8_slice_codeunits(words, -1).dictionary_encode()
    by_letter = {}
    for letter in {ending[-1] for ending, _, _ in ENDINGS}:
        rows = pc.indices_nonzero(pc.equal(last, letter))
        by_letter[letter] = pa.table(
            {"row": rows.cast("int32"), "word": words.take(rows), "n": lengths.take(rows)}
        )
    tables = []
    for ending, replacement, parts in ENDINGS:
        found = by_letter[ending[-1]]
        found = found.filter(pc.ends_with(found["word"], ending))
        found = found.filter(pc.greater_equal(found["n"], len(ending) - len(replacement) + SHORTEST_STEM))
        stems = pc.utf8_slice_codeunits(found["word"], 0, -len(ending))
        lemmas = pc.binary_join_element_wise(stems, replacement, "")
        tables.append(pa.table({"row": found["row"], "lemma": lemmas, "parts": pa.repeat(parts, len(found))}))
    return pa.concat_tables(tables)
