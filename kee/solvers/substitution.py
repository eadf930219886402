"""The grammar of putting a name in a pronoun's place."""

import regex

from kee.solvers.mentions import DETERMINERS, PREPOSITIONS, word_set

_POSSESSIVES = word_set("my your his its our their mine yours hers ours theirs whose")
_NEVER_OWNED = (DETERMINERS | PREPOSITIONS) | word_set(
    "and or but so because if when while as that than this these those what how why where who whether since "
    "until before after although though yet again too away out up down off not is was were are had has have "
    "would will could can should did does do some any all enough anything something nothing everything here "
    "there now then today yesterday tomorrow once twice alone well without against around across along "
    "i you he she it we they me him us them go come see feel know get make take be"
)
_NEXT_WORD = regex.compile(r"\s+[\"“‘]?([\p{L}\p{N}][\w-]*)")


def is_possessive(pronoun: str, following: str) -> bool:
    """`following` is the text after the pronoun, which tells "her coat" from "thanked her for"."""
    if pronoun.lower() != "her":
        return pronoun.lower() in _POSSESSIVES
    word = _NEXT_WORD.match(following)
    return word is not None and word[1].lower() not in _NEVER_OWNED and not word[1].endswith("ly")


def possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") and name.split()[-1].islower() else "'s")
