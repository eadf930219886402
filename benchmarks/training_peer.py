"""One run of gensim's skip-gram on tokenised text, with kee's default settings. Prints its times as JSON."""

import argparse
import json
import time
from pathlib import Path

from gensim.models import Word2Vec

from kee.settings import TrainSettings
from kee.vectors import Vectors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    parser.add_argument(
        "--counts", type=Path, help="JSON of a larger corpus's word counts, as the vocabulary"
    )
    parser.add_argument("--out", type=Path)
    for name in ("dim", "threads", "epochs", "seed"):
        parser.add_argument(f"--{name}", type=int, default=getattr(TrainSettings, name))
    options = parser.parse_args()
    model = Word2Vec(
        sg=1,
        vector_size=options.dim,
        window=TrainSettings.window,
        negative=TrainSettings.negatives,
        sample=TrainSettings.sample,
        min_count=TrainSettings.min_count,
        alpha=TrainSettings.learning_rate,
        workers=options.threads,
        seed=options.seed,
    )
    if options.counts:
        model.build_vocab_from_freq(json.loads(options.counts.read_bytes()))
        tokens = len(Path(options.text).read_bytes().split())
    else:
        model.build_vocab(corpus_file=options.text)
        tokens = model.corpus_total_words
    started = time.perf_counter()
    _, words = model.train(corpus_file=options.text, total_words=tokens, epochs=options.epochs)
    seconds = time.perf_counter() - started
    if options.out:
        Vectors(model.wv.index_to_key, model.wv.vectors, model.wv.expandos["count"]).save(options.out)
    print(json.dumps({"train_seconds": seconds, "words_per_second": words / seconds}))


if __name__ == "__main__":
    main()
