"""Fits the `salience` ranker, and writes kee/data/salience.json.

Features depend on how earlier pronouns were resolved, so each round reads with the last round's network.
"""

import json

import numpy as np
from resolve_data import texts

from kee.records import FORMAT_VERSION
from kee.resolution.labelled import Gold
from kee.solvers.salience.features import RULES, WIDTH
from kee.solvers.salience.network import WEIGHTS_FILE, Network
from kee.solvers.salience.ranking import rank_pronouns

# Each set, with the most texts to take and the weight of one pronoun. In the last three, place and form
# say nothing, which keeps the ranker unsure of such sentences.
SETS = {
    "litbank-fit": (None, 1),
    "gap": (None, 1),
    "passages-fit": (None, 6),
    "winogrande mixed": (400, 1),
    "dpr-train": (None, 1),
    "dpr-train parted": (500, 1),
    "winogrande": (1200, 1),
}
ROUNDS = (4, 2, 1)
"""Each reads one text in so many."""
UNITS, EPOCHS, BATCH, RATE, DECAY, DROPOUT, SEED = 64, 16, 64, 6e-3, 0.25, 0.2, 1
UNMARKED_WEIGHT = 0.3
CAUTION = 0.93
"""Scales the scores. The network is surer of documents that it was fitted on than it should be of others."""
ORIGIN = (
    "Made by benchmarks/resolve_fit.py from 60 LitBank documents (Bamman, Lewke and Mansoor, CC BY 4.0), GAP "
    "development (Google, Apache 2.0), DPR train (Rahman and Ng), WinoGrande (AllenAI, CC BY) and "
    "model-written passages. It holds no text of theirs. MIT licence."
)


def examples(gold, network, weight, all_marked):
    """For each pronoun: its rows of features, which of them are right, and its weight."""
    for ranking in rank_pronouns(gold.document, network):
        right = np.zeros(len(ranking.rows), bool)
        if ranking.pronoun in gold.entities:
            right[[index + 1 for index in gold.right(ranking.pronoun, ranking.candidates)] or 0] = True
            yield ranking.rows, right, weight
        elif all_marked:
            # LitBank marks people and places only, so all that is known is that this one is neither.
            right[:] = [True, *(gold.entity(one) is None for one in ranking.candidates)]
            yield ranking.rows, right, UNMARKED_WEIGHT


def gradients(network, batch, random):
    """Of the weighted negative log of the probability that the right rows have together."""
    rows, right = (np.concatenate([example[part] for example in batch]) for part in (0, 1))
    sizes = [len(example[0]) for example in batch]
    starts = np.cumsum([0, *sizes[:-1]])

    def shares(scores):
        powers = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        return powers / np.repeat(np.add.reduceat(powers, starts), sizes)

    kept = (random.random((len(batch), UNITS), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
    units = rows @ network.hidden + network.bias
    gates = (units > 0) * np.repeat(kept, sizes, axis=0)
    scores = (units * gates) @ network.output + rows @ RULES
    weights = np.repeat(np.float32([example[2] for example in batch]), sizes) / len(batch)
    by_score = (shares(scores) - shares(np.where(right, scores, -np.inf))) * weights
    by_unit = gates * np.outer(by_score, network.output)
    return rows.T @ by_unit, by_unit.sum(0), (units * gates).T @ by_score


def untrained(random):
    shapes = ((WIDTH, UNITS), (UNITS,), (UNITS,))
    return Network(*(0.1 * random.standard_normal(shape, np.float32) for shape in shapes))


def fit(data, random):
    """AdamW, with a rate that falls linearly."""
    network = untrained(random)
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    batches = [
        part
        for _ in range(EPOCHS)
        for part in np.array_split(random.permutation(len(data)), len(data) // BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        rate = RATE * (1 - step / len(batches))
        slopes = gradients(network, [data[index] for index in batch], random)
        for part, slope, mean, square in zip(network, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            part -= rate * (mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8) + DECAY * part)
    return network


def main():
    random = np.random.default_rng(SEED)
    golds = [
        (Gold(marked), weight, name.startswith("litbank"))
        for name, (most, weight) in SETS.items()
        for marked in texts(name, guarded=True)[:most]
    ]
    network = untrained(random)
    for stride in ROUNDS:
        data = [example for gold, *how in golds[::stride] for example in examples(gold, network, *how)]
        network = fit(data, random)
    network = network._replace(output=network.output * CAUTION)
    weights = {name: part.astype(float).round(3).tolist() for name, part in network._asdict().items()}
    WEIGHTS_FILE.write_text(json.dumps({"format": FORMAT_VERSION, "origin": ORIGIN, "seed": SEED, **weights}))
    print(f"Fitted on {len(data):,} pronouns: {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
