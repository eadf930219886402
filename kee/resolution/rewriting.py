"""The text with antecedents in their pronouns' places. All else stays as it was, byte for byte."""

from bisect import bisect_left
from collections.abc import Sequence

from kee.plain_text import PlainText
from kee.resolution.results import Mention, Pronoun
from kee.solvers.mentions import DETERMINERS, word_set
from kee.solvers.salience.document import Document
from kee.solvers.salience.lexicon import entry
from kee.solvers.salience.pronouns import is_reflexive
from kee.solvers.salience.roles import neighbour
from kee.solvers.salience.tokens import Token
from kee.solvers.substitution import POSSESSIVES, possessive

# "Everyone took their seat" does not mean "everyone's seat".
_BINDING = word_set("each every no any neither either none")
_DEFINITE = {"a": "the", "an": "the", "some": "the", "another": "the other"}
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_CONTRACTED = {"'ll": "will", "'re": "are", "'ve": "have"}
_STATES = word_set(
    "tired married excited interested worried scared bored pleased surprised supposed confused annoyed closed"
)
_LONGEST_NAME = 80
"""In characters. "His mother" becomes "Tom's mother" only while the chain stays this short."""


def rewrite(text: PlainText, document: Document, pronouns: Sequence[Pronoun]) -> str:
    """The saved text. `document` and `pronouns` are of the plain one."""
    rewriter, pieces, read = _Rewriter(document), [], 0
    for pronoun in pronouns:
        if pronoun.antecedent and text.outward(pronoun.start, pronoun.end)[0] >= read:
            for first, last, words in rewriter.edits(pronoun, pronoun.antecedent):
                start, end = text.outward(first, last)
                pieces += [text.saved[read:start], words]
                read = end
    return "".join(pieces) + text.saved[read:]


class _Rewriter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._replaced: dict[int, str] = {}
        """By each pronoun's offset."""
        self._apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"

    def edits(self, pronoun: Pronoun, antecedent: Mention) -> list[tuple[int, int, str]]:
        sentence, index = self._place(pronoun.start)
        name, plural = self._name(antecedent)
        if index == len(sentence) or sentence[index].start != pronoun.start:  # a blank, which is no token
            return [(pronoun.start, pronoun.end, name)] if name else []
        token = sentence[index]
        if not name or is_reflexive(token.word) or _is_idiom(sentence, index):
            return []
        if token.tag == "O" or token.word in POSSESSIVES:
            name += possessive(name)[len(name) :].replace("'", self._apostrophe)
        self._replaced[pronoun.start] = name
        opens = token.text.istitle() or (token.text.isupper() and index == 0)
        if opens and name.split()[0].islower():
            name = name[0].upper() + name[1:]
        return [(pronoun.start, pronoun.end, name), *_verb_edits(sentence, index, plural)]

    def _place(self, offset: int) -> tuple[list[Token], int]:
        sentence = self._document.sentences[self._document.sentence_at(offset)]
        return sentence, bisect_left(sentence, offset, key=lambda token: token.start)

    def _name(self, antecedent: Mention) -> tuple[str, bool]:
        """As it is written again in mid-sentence, or empty if it cannot be; and whether it is plural."""
        start, end = antecedent.start, antecedent.end
        if start is None or end is None:
            article, *rest = antecedent.text.split()
            return " ".join([article.lower() if article.lower() in DETERMINERS else article, *rest]), True
        sentence, index = self._place(start)
        tokens = [token for token in sentence[index:] if token.end <= end]
        if not tokens or tokens[0].word in _BINDING or tokens[0].tag == "I":
            return "", False
        phrase = self._document.phrase_at(start, end)
        text, read = self._document.text, start
        name = "the " if tokens[0].tag == "C" and not any(token.word == "of" for token in tokens) else ""
        for position, token in enumerate(tokens):
            opens = position == 0 or tokens[position - 1].tag in "K,"
            name += text[read : token.start] + self._word(token, opens, tokens[position + 1 :])
            read = token.end
        return " ".join((name + text[read:end]).split()), phrase is None or phrase.traits.plural > 0

    def _word(self, token: Token, opens: bool, rest: list[Token]) -> str:
        if len(owner := self._replaced.get(token.start, "")) in range(1, _LONGEST_NAME):
            return owner
        if opens and token.word in _DEFINITE and rest and rest[0].word != "of":
            return _DEFINITE[token.word]
        is_proper = token.tag == "M" or token.word == "i" or (token.tag == "J" and entry(token.text).noun)
        return (
            token.text.lower()
            if opens and not is_proper and token.text[1:] == token.text[1:].lower()
            else token.text
        )


def _is_idiom(sentence: list[Token], index: int) -> bool:
    """ "His or her", and the tag of a question: ", isn't she?"."""
    tags = "".join(token.tag for token in sentence[max(index - 3, 0) : index])
    words = [token.word for token in sentence[max(index - 2, 0) : index + 3]]
    is_tag = tags.removesuffix("R").endswith(",X") and neighbour(sentence, index + 1, 1).word.startswith("?")
    return is_tag or any(pair in " ".join(words) for pair in ("he or she", "his or her", "him or her"))


def _verb_edits(sentence: list[Token], index: int, plural: bool) -> list[tuple[int, int, str]]:
    """A contraction is spelt out, and after a singular "they" the verb becomes singular."""
    verb = neighbour(sentence, index + 1, 1)
    is_contracted = verb.tag == "X" and verb.word.startswith("'")
    word = _in_full(verb, sentence, index + 2) if is_contracted else verb.word
    if sentence[index].word == "they" and not plural:
        is_asked = neighbour(sentence, index - 1, -1).tag == "X"
        word = _SINGULAR.get(word, _with_s(word) if verb.tag == "B" else word) if not is_asked else word
    if word == verb.word:
        return []
    return [(verb.start, verb.end, " " * (verb.start == sentence[index].end) + word)]


def _in_full(verb: Token, sentence: list[Token], index: int) -> str:
    after = neighbour(sentence, index, 1)
    if verb.word == "'d":
        return "had" if after.tag == "E" or after.word in ("been", "had", "better") else "would"
    if verb.word != "'s":
        return _CONTRACTED.get(verb.word, verb.word)
    has_object = after.tag == "E" and neighbour(sentence, sentence.index(after) + 1, 1).tag in "DOUMNSIC"
    if has_object or after.word in ("been", "got", "had", "gone", "come", "become"):
        return "has"
    # "She's finished" may be either, and reads well as it is.
    return verb.word if after.tag == "E" and after.word not in _STATES else "is"


def _with_s(verb: str) -> str:
    if verb in ("put", "cut", "let", "set", "hit", "read", "hurt", "shut", "quit"):  # may be past
        return verb
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh")) else "s")
