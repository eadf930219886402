"""Small, model-written files under the names that the manual uses: a reader's own, and the downloads."""

import bz2
import gzip
import json
import lzma
import random
import string
import zipfile

import numpy as np

from kee.catalogue import CATALOGUE
from kee.solvers.lm_reader import DEFAULT_BACKBONE as READER
from kee.solvers.settings import DEFAULT_BACKBONE as MASKED

_WORDS = [
    "cat",
    "dog",
    "mouse",
    "cheese",
    "rain",
    "flood",
    "umbrella",
    "ice",
    "slip",
    "sofa",
    "couch",
    "happy",
    "glad",
    "old",
    "new",
    "good",
    "knife",
    "axe",
]
_FACTS = [
    ("sofa", "Synonym", "couch"),
    ("happy", "Synonym", "glad"),
    ("old", "Antonym", "new"),
    ("mouse", "Desires", "cheese"),
    ("mice", "FormOf", "mouse"),
    ("ice", "RelatedTo", "slip"),
    ("rain", "Causes", "flood"),
    ("rain", "RelatedTo", "umbrella"),
    ("knife", "UsedFor", "cut"),
    ("axe", "UsedFor", "cut"),
]
_STORY = "Ann met Mia for tea. She paid, because Mia had lost her purse. It rained, so they stayed.\n"
_WORDNET = {
    "data.noun": "  1 WordNet 3.1\n00000010 05 n 01 cat 0 001 @ 00000020 n 0000 | a pet\n"
    "00000020 05 n 02 sofa 0 couch 0 000 | a seat\n",
    "index.sense": "cat%1:05:00:: 00000010 1 3\nsofa%1:05:00:: 00000020 1 1\ncouch%1:05:00:: 00000020 1 1\n",
    **{f"data.{part}": "" for part in ("verb", "adj", "adv")},
    **{f"{part}.exc": "" for part in ("noun", "verb", "adj", "adv")},
}
_COPA = """<copa-corpus><item id="1" asks-for="effect" most-plausible-alternative="1">
<p>The rain fell.</p><a1>A flood came.</a1><a2>The cat slept.</a2></item></copa-corpus>"""
_CONLL = """#begin document (story); part 0
story 0 0 Ann (0)
story 0 1 met -
story 0 2 Tom (1)
story 0 3 and -
story 0 4 she (0)
story 0 5 paid -

#end document
"""


def _json_lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def _pairs_of_words(count, seed):
    chance = random.Random(seed)
    return [chance.sample(_WORDS, 2) for _ in range(count)]


def _corpus():
    lines = (
        f"The {one} saw the {other} and then the {one} left.\n" for one, other in _pairs_of_words(200, 0)
    )
    return "".join(lines) + _STORY


def _pronouns(seed):
    return _json_lines(
        {"text": text, "pronoun": "it", "offset": text.index(" it ") + 1, "candidates": pair, "answer": n % 2}
        for n, pair in enumerate(_pairs_of_words(4, seed))
        for text in [f"The {pair[0]} saw the {pair[1]} and it left."]
    )


def _questions(seed):
    return _json_lines(
        {"story": f"I saw the {pair[n % 2]}.", "question": "What was seen?", "choices": pair, "answer": n % 2}
        for n, pair in enumerate(_pairs_of_words(4, seed))
    )


def _scored_pairs():
    pairs = [("old", "new"), *zip(_WORDS[:8], _WORDS[5:], strict=False)]
    return "".join(f"{one}\t{other}\t{score}\n" for score, (one, other) in enumerate(pairs))


def _write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        compress = {".gz": gzip.compress, ".xz": lzma.compress, ".bz2": bz2.compress}.get(path.suffix, bytes)
        path.write_bytes(compress(content if isinstance(content, bytes) else content.encode()))


def write_own_files(folder):
    matrix = np.random.default_rng(0).normal(size=(len(_WORDS), 8)).astype("<f4")
    glove = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(_WORDS, matrix, strict=True))
    header = f"{len(matrix)} 8\n"
    binary = (f"{word} ".encode() + row.tobytes() for word, row in zip(_WORDS, matrix, strict=True))
    facts = "head,relation,tail\n" + "".join(",".join(fact) + "\n" for fact in _FACTS)
    files = {
        **dict.fromkeys(["corpus.txt", "books/one.txt", "wiki.txt.xz"], _corpus()),
        **dict.fromkeys(["thesaurus.csv", "facts.csv"], facts),
        **dict.fromkeys(["problems.jsonl", "my-problems.jsonl", "texts.jsonl"], _pronouns(1)),
        **dict.fromkeys(["glove.txt", "glove.6B.100d.txt"], glove),
        "vectors.vec": header + glove,
        "word2vec.bin": header.encode() + b"".join(binary),
        "pairs.tsv": _scored_pairs(),
        "story.txt": _STORY,
        "stories.jsonl": _questions(2),
        "more-stories.jsonl": _questions(3),
        "mine.cypher": "RETURN 'cat' AS head, 'dog' AS tail",
    }
    _write(folder, files)


def write_downloads(folder):
    """For KEE_DATA. A data set's format is told from its content, so most are JSON Lines here."""
    pronoun_sets = ["pdp60", "wsc273", "dpr-test", "dpr-train", "gap", "gap-validation"]
    edges = ((f"/r/{relation}", f"/c/en/{head}", f"/c/en/{tail}") for head, relation, tail in _FACTS)
    contents = {
        **{name: _pronouns(name) for name in pronoun_sets},
        **{name: _questions(name) for name in ("mcscript", "mcscript-dev", "mcscript-test")},
        **dict.fromkeys(["simlex", "men-dev", "men-test", "ws353"], _scored_pairs()),
        "conceptnet": "".join(
            "\t".join([f"/a/[{','.join(edge)}]", *edge, '{"weight": 1.0}\n']) for edge in edges
        ),
        "copa-dev": _COPA,
        "litbank": _CONLL,
    }
    _write(folder, {CATALOGUE[name].file: content for name, content in contents.items()})
    _write(folder, {CATALOGUE[name].member: _pronouns(name) for name in ("winogrande", "winogrande-dev")})
    with zipfile.ZipFile(folder / CATALOGUE["wordnet"].file, "w") as archive:
        for name, content in _WORDNET.items():
            archive.writestr(f"wordnet31/{name}", content)


def write_backbones(folder):
    """Real models, tiny and untrained. kee looks for a folder of a model's name before it asks the hub."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>", "mask_token": "<mask>"}
    words = [*special.values(), *_WORDS, *string.ascii_uppercase, *string.punctuation]
    core = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, "<unk>"))
    core.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokeniser = transformers.PreTrainedTokenizerFast(tokenizer_object=core, model_max_length=256, **special)
    shared = {"vocab_size": len(words), "pad_token_id": 0, "eos_token_id": 1}
    layers = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    t5 = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}
    torch.manual_seed(0)
    roberta = transformers.RobertaForMaskedLM(transformers.RobertaConfig(**shared, **layers))
    flan = transformers.T5ForConditionalGeneration(transformers.T5Config(**shared, **t5))
    for name, model in {MASKED: roberta, "FacebookAI/roberta-base": roberta, READER: flan}.items():
        model.save_pretrained(folder / name)
        tokeniser.save_pretrained(folder / name)
