"""`lm-reader`: an instruction-tuned language model that answers questions on a story, with no fitting."""

DEFAULT_BACKBONE = "google/flan-t5-large"
PASSAGE = "passage"
"""The source of the evidence that holds the window of a long story from which the answer came."""


def overlap_note(backbone: str = "") -> str:
    """What every report of its accuracy must say."""
    name = backbone or DEFAULT_BACKBONE
    flan = (
        "Flan-T5's training mix holds MCScript, COPA, DPR and WinoGrande, and probably SuperGLUE's WSC, "
        "so its scores on those sets are not clean."
    )
    if "flan" in name.lower():
        return flan
    return (
        f"The training data of {name} may overlap this set, as is common for instruction-tuned models. {flan}"
    )
