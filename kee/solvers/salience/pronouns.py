"""The third-person pronouns."""

HE, SHE, IT, THEY = FAMILIES = range(4)
_FORMS = (
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves themself",
)
FAMILY = {form: family for family in FAMILIES for form in _FORMS[family].split()}


def is_reflexive(pronoun: str) -> bool:
    return pronoun.endswith(("self", "selves"))
