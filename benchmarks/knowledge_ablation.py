"""What each part of the default recipe is worth on the tuning sets, by refining one text-only model.

KEE_DATA=DATA python benchmarks/knowledge_ablation.py FOLDER
"""

from dataclasses import replace

from knowledge_data import HOLD_OUT, TUNING, argument_parser, corpus_of, public_workspace
from knowledge_similarity import made
from measuring import print_header, print_row

from kee.catalogue import resolve
from kee.constraint_pool import ConstraintPool, Tier
from kee.embeddings.refine import DEFAULT_REFINEMENT, refine
from kee.evaluation.similarity import read_similarity, spearman
from kee.settings import TrainSettings
from kee.workspace.constraints import Knowledge

REFINEMENTS = {
    "the whole recipe": {},
    "no hard negatives": {"hard_negatives": 0},
    "no whitening": {"whitening": 0, "text_whitening": 0},
    "no easing of crowded words": {"crowding": 0},
    "no text added back": {"text_share": 0},
    "2 rounds, not 8": {"rounds": 2},
}
LEFT_OUT = {
    "no repulsion": lambda rule: rule.tier == Tier.OPPOSITE,
    "no indirect antonyms": lambda rule: rule.name == "IndirectAntonym",
    "no inflections": lambda rule: rule.name in ("Inflection", "FormOf"),
    "no category mates": lambda rule: rule.name == "SameCategory",
    "no broader tier": lambda rule: rule.tier == Tier.BROADER,
    "no related tier": lambda rule: rule.tier == Tier.RELATED,
    "no ConceptNet": lambda rule: rule.kb == "conceptnet",
    "no CauseCom": lambda rule: rule.kb == "causecom",
}


def alike(rule):
    """Only whether it pulls or pushes is left of a relation."""
    return replace(
        rule, weight=1.0, **({} if rule.tier >= Tier.OPPOSITE else {"tier": Tier.SAME, "margin": 1.2})
    )


def main():
    options = argument_parser(__doc__).parse_args()
    workspace, settings = public_workspace(options.folder), TrainSettings()
    text = made("text", 1, workspace, corpus_of(options)).vectors("text-1")
    sample = workspace._sample_constraints(Knowledge(hold_out=HOLD_OUT), text.words, settings)
    sets = [read_similarity(resolve(name)) for name in TUNING.values()]

    def score(name, matrix):
        print_row(name, *(spearman(replace(text, matrix=matrix), one) for one in sets))

    def refined(pool, how=DEFAULT_REFINEMENT):
        return refine(text.matrix, replace(sample, pool=pool), settings.threads, how=how)

    print_header("Refinement", *TUNING)
    score("none", text.matrix)
    score("whitening alone", refined(sample.pool, replace(DEFAULT_REFINEMENT, sweeps=0, rounds=0)))
    for name, changes in REFINEMENTS.items():
        score(name, refined(sample.pool, replace(DEFAULT_REFINEMENT, **changes)))
    for name, test in LEFT_OUT.items():
        score(name, refined(sample.pool.where(lambda rule, test=test: not test(rule))))
    score(
        "one weight and margin for all",
        refined(ConstraintPool(sample.pool.rows, tuple(map(alike, sample.pool.rules)))),
    )


if __name__ == "__main__":
    main()
