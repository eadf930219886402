"""The grammar of putting a name in a pronoun's place."""

from kee.solvers.mentions import word_set
from kee.solvers.salience.tagging import tag_sentences, usual_tag
from kee.solvers.salience.tokens import split_sentences

POSSESSIVES = word_set("my your his its our their mine yours hers ours theirs whose")
_REACH = 60


def is_possessive(pronoun: str, following: str, preceding: str = "") -> bool:
    """The text on each side tells "lost her coat" from "thanked her for" and "made her laugh"."""
    if pronoun.lower() != "her":
        return pronoun.lower() in POSSESSIVES
    before = preceding[-_REACH:] + " "
    sentences = split_sentences(f"{before}her{following[:_REACH]}")
    tag_sentences(sentences)
    return any(token.start == len(before) and token.tag == "O" for tokens in sentences for token in tokens)


def possessive(name: str) -> str:
    """A plural in -s takes the bare apostrophe, as in "the boys'"; "James" and "the boss" do not."""
    *rest, last = name.split()
    has_article = [word.lower() for word in rest] == ["the"]
    is_plural = last.endswith("s") and usual_tag(last.lower()) in "SV" and (last.islower() or has_article)
    return name + ("'" if is_plural else "'s")
