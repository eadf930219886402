"""Scores `kee resolve` on raw text: candidates, accuracy and calibration.

python benchmarks/resolve.py --solver salience litbank-test gap-validation passages-tune

A pronoun counts if it is marked, and a noun phrase of its entity starts before the end of its sentence.
Calibration is over every marked pronoun, and an answer for one with no such phrase is wrong.
"""

import argparse
import time
from itertools import pairwise

import numpy as np
from resolve_data import texts

from kee import Workspace
from kee.evaluation.conll import MarkedText
from kee.resolution.handover import MOST_CANDIDATES
from kee.resolution.labelled import Gold
from kee.resolution.settings import Request, ResolveSettings
from kee.solvers.salience.pronouns import FAMILY, IT, THEY

BANDS = (0, 0.5, 0.7, 0.9, 1.01)
FIELDS = "text family counts listed shortlisted candidates right confidence"


def opening(marked, characters):
    end = marked.text.find(". ", characters) + 1 or len(marked.text)
    return MarkedText(
        marked.name, marked.text[:end], {s: e for s, e in marked.mentions.items() if s[1] <= end}
    )


def outcomes(resolver, marked_texts):
    """A row of FIELDS for each marked pronoun. One that was skipped or not found counts as a miss."""
    golds = [Gold(marked) for marked in marked_texts]
    targets = [pronoun_marks(marked) for marked in marked_texts]
    requests = [request(gold, marks) for gold, marks in zip(golds, targets, strict=True)]
    for number, (gold, marks, result) in enumerate(
        zip(golds, targets, resolver.resolve(requests), strict=True)
    ):
        found = {pronoun.start: pronoun for pronoun in result.pronouns}
        phrases = {(one.start, one.end): one for sentence in gold.document.phrases for one in sentence}
        for (start, end), entity in marks.items():
            pronoun = found.get(start)
            candidates = pronoun.candidates if pronoun else []
            right = [gold.entity(phrases[one.start, one.end]) == entity for one in candidates]
            answered = pronoun is not None and pronoun.choice is not None
            yield (
                number,
                FAMILY[result.text[start:end].lower()],
                gold.has_antecedent(start, entity),
                any(right),
                any(right[:MOST_CANDIDATES]),
                len(right),
                answered and right[pronoun.choice],
                pronoun.confidence if answered else 0,
            )


def pronoun_marks(marked):
    return {span: e for span, e in marked.mentions.items() if marked.text[slice(*span)].lower() in FAMILY}


def request(gold, marks):
    """Where only one pronoun is marked, the solver is spared the others."""
    starts = [one.start for one in gold.document.pronouns if (one.start, one.end) in marks]
    return Request(gold.document.text, offset=starts[0] if len(marks) == len(starts) == 1 else None)


def share(rows, field):
    """With a 95% interval, from resampling whole texts."""
    if not len(rows):
        return "none"
    _, text = np.unique(rows.text, return_inverse=True)
    hits, totals = np.bincount(text, rows[field]), np.bincount(text)
    draws = np.random.default_rng(1).integers(len(totals), size=(2000, len(totals)))
    low, high = np.percentile(hits[draws].sum(1) / totals[draws].sum(1), (2.5, 97.5))
    return f"{rows[field].mean():.1%} ({low:.1%} to {high:.1%}) of {len(rows):,}"


def report(rows):
    counted = rows[rows.counts]
    groups = {"all": counted, "he, she": counted[counted.family < IT]}
    groups |= {"it": counted[counted.family == IT], "they": counted[counted.family == THEY]}
    for name, group in groups.items():
        print(f"  {name}: among the candidates {share(group, 'listed')}; right {share(group, 'right')}")
    print(f"  among the first {MOST_CANDIDATES}: {share(counted, 'shortlisted')}")
    print(f"  candidates for a pronoun: {counted.candidates.mean():.1f}")
    print(f"  among the candidates, of every marked pronoun: {share(rows, 'listed')}")
    answered = rows[rows.confidence >= ResolveSettings().threshold]
    print(f"  right, of those answered at the default threshold: {share(answered, 'right')}")
    for low, high in pairwise(BANDS):
        band = rows[(low <= rows.confidence) & (rows.confidence < high)]
        mean = band.confidence.mean() if len(band) else 0
        print(f"  confidence from {low}, mean {mean:.2f}: right {share(band, 'right')}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", default=["litbank-test"])
    parser.add_argument("--solver", default="salience")
    parser.add_argument("--model", default="default")
    parser.add_argument("--texts", type=int, help="Score only the first so many texts of each set.")
    parser.add_argument("--characters", type=int, help="Score only about so much of each text's start.")
    options = parser.parse_args()
    with Workspace().resolver(options.solver, model=options.model, threshold=0) as resolver:
        for name in options.sets:
            marked = texts(name)[: options.texts]
            marked = [opening(one, options.characters) for one in marked] if options.characters else marked
            began = time.process_time()
            rows = np.rec.fromrecords(list(outcomes(resolver, marked)), names=FIELDS.split())
            print(
                f"{options.solver} on {name}, {len(marked):,} texts, {time.process_time() - began:.0f} CPU s"
            )
            report(rows)


if __name__ == "__main__":
    main()
