"""One letter for each token's part of speech: the word's usual one, then corrected by its neighbours.

    N noun  S plural  M name  I "someone"  U pronoun  O "his"  D determiner  C number  J adjective  Z 's
    X auxiliary  B bare verb  V verb in -s  E in -ed  G in -ing  R adverb  T "to"  P preposition
    W conjunction  A either of the last two  H "who"  K "and"  , comma  " quotation mark  . other marks

Letters let a regular expression find phrases.
"""

import re
from itertools import chain

from kee.solvers.mentions import word_set
from kee.solvers.salience.lexicon import entry, singular, usual_tags
from kee.solvers.salience.tokens import Token

BE = word_set("be am is are was were been being 's 're 'm")
SAYING = word_set(
    """say says said saying think thinks thought know knows knew believe believes believed feel feels felt
    hope hopes hoped claim claims claimed realized realised knowing heard suppose supposed admitted insisted
    reported announced noticed found saw explained warned showed shows declared decided learned wished"""
)
_MODALS = word_set("will would shall should can could may might must do does did 'll 'd ca wo cannot")
_SUBJECTS = word_set("i we you they he she who")
_CLOSED = {
    word: tag
    for tag, words in {
        "X": BE | _MODALS | word_set("have has had 've"),
        "I": {a + b for a in ("some", "any", "every") for b in ("one", "body", "thing")}
        | word_set("nobody nothing whoever"),
        "U": word_set(
            """i me myself mine we us ourselves ours you yourself yourselves yours thou thee ye he him himself
            she hers herself it itself they them theirs themselves themself em"""
        ),
        "O": word_set("my your thy our his her its their"),
        "D": word_set("the a an this these those each every some any no another all both either neither"),
        "W": word_set(
            """that because although though while whilst if unless whether when whenever where whereas but
            so yet how why what than lest"""
        ),
        "A": word_set("as since before after until till once for"),
        "H": word_set("who whom whose which"),
        "K": word_set("and or nor &"),
        "R": word_set("not n't there here today yesterday tomorrow tonight yes oh please"),
        "T": ["to"],
        ",": [","],
        '"': ['"'],
    }.items()
    for word in words
}
_LETTERS = {
    penn: letter
    for letter, tags in {
        "N": "NN NNP FW",
        "S": "NNS NNPS",
        "J": "JJ JJR JJS PDT",
        "C": "CD",
        "B": "VB VBP",
        "V": "VBZ",
        "E": "VBD VBN",
        "G": "VBG",
        "X": "MD",
        "P": "IN",
    }.items()
    for penn in tags.split()
}
_ENDINGS = [
    (re.compile(pattern), tag)
    for pattern, tag in (
        (r"^\d[\d.,:]*$", "C"),
        ("ly$", "R"),
        ("ed$", "E"),
        ("ing$", "G"),
        (r"(ous|ful|less|ish|able|ible|ive|ic|al|est|like|-old|\dth)$", "J"),
        ("[^su]s$", "S"),
    )
]
_STANDS_ALONE = word_set("this that these those all both each some one other others latter former first")
_BARE_PAST = word_set(
    "put cut let set hit beat read hurt shut spread cost quit upset bit shot lay burst cast"
)
_TAKES_BARE_VERB = word_set("let lets make makes made help helps helped see saw watch watched hear heard")
_GIVING = word_set("give gives gave given giving offered lent handed owed owes")
_NO_ARTICLE = word_set(
    """police staff management music money coffee tea life nature history science technology food health art
    education information software dinner breakfast lunch gold oil sugar rice wine energy inflation"""
)
_NAMED_MODALS = word_set("will may")


def tag_sentences(sentences: list[list[Token]]) -> None:
    names = {token.text for sentence in sentences for token in _inner_capitals(sentence)}
    for sentence in sentences:
        shouted = all(token.text == token.text.upper() for token in sentence)
        for index, token in enumerate(sentence):
            token.tag = usual_tag(token.word)
            if token.text[0].isupper() or token.tag == "N":
                following = sentence[index + 1].text if index + 1 < len(sentence) else "."
                opens = shouted or _opens(sentence, index)
                token.tag = _as_name(token, following, opens, names) or token.tag
        edge = Token("", "", 0, 0, tag=".")
        padded = [edge, edge, *sentence, edge, edge]
        for index in range(2, len(padded) - 2):
            padded[index].tag = _in_context(*padded[index - 2 : index + 3])


def _opens(sentence: list[Token], index: int) -> bool:
    """Whether any word would take a capital here."""
    return index == 0 or sentence[index - 1].word in ('"', "(", "[", ":", "-", "--", "—")


def _inner_capitals(sentence: list[Token]) -> list[Token]:
    return [token for i, token in enumerate(sentence) if token.text.istitle() and not _opens(sentence, i)]


def usual_tag(word: str) -> str:
    if word in _CLOSED:
        return _CLOSED[word]
    if not word[0].isalnum():
        return "."
    if word.endswith("men") and entry(word[:-3] + "man").person:
        return "S"
    if penn := usual_tags().get(word):
        return _LETTERS.get(penn.partition("|")[0], "R")
    if entry(word).noun:
        return "N"
    if usual_tags().get(re.sub("^(out|over|under|mis|re)", "", word)) == "VBD":
        return "E"
    if "-" in word and usual_tag(word.rpartition("-")[2] or "-") in "EG":
        return "J"
    return next((tag for ending, tag in _ENDINGS if ending.search(word)), "N")


def _as_name(token: Token, following: str, opens: bool, names: set[str]) -> str:
    word, titled = token.word, token.text.title()
    common = entry(singular(word) if token.tag == "S" else word)
    next_tag = usual_tag(following.lower())
    if token.text.islower():
        return "M" if entry(titled).is_given_name and not common.noun and word not in usual_tags() else ""
    if word in _NAMED_MODALS and token.text == titled:
        return "M" if not opens or next_tag in "XEVK" else ""
    if word in _CLOSED:
        return "M" if token.text in ("IT", "US", "WHO") and not opens else ""
    if token.text.isupper() and word in usual_tags() and token.tag not in "NS" and not opens:  # stress: VERY
        return ""
    if usual_tags().get(token.text) == "JJ" and (token.tag != "N" or not opens):
        return "M" if entry(token.text).is_given_name and next_tag not in "NS" else "J"
    if not opens or (word not in usual_tags() and not common.noun and not common.verb and token.tag != "R"):
        return "M"
    if token.tag in "PDC":
        return ""
    if token.tag == "N" and following.istitle() and not common.time and not entry(following).is_given_name:
        return "M"
    acts = next_tag in "XEV" or following in ("’s", "and")
    if entry(titled).is_given_name or token.text in names:
        is_rare = word not in usual_tags() or (token.tag == "N" and not common.verb)
        return "M" if acts or is_rare or (token.tag in "NB" and next_tag not in "DOU") else ""
    # A singular that names something countable needs an article, unless it is a name: "Smith left".
    countable = common.person > 4 or common.animal > 4 or not common.noun or following in SAYING
    is_known = acts and usual_tags().get(titled) == "NNP" and not common.verb
    return "M" if token.tag == "N" and word not in _NO_ARTICLE and (countable or is_known) else ""


def _in_context(earlier: Token, before: Token, token: Token, after: Token, later: Token) -> str:
    word, tag = token.word, token.tag
    if word in ("'s", "'"):
        owned = after.tag not in "DOU" and after.word not in ("been", "got", "not", "going")
        if before.tag in "NSMIC" and (owned if word == "'s" else before.word.endswith("s")):
            return "Z"
    elif word == "her":
        return "O" if _owns(before, after, later) else "U"
    elif word == "that":
        points = after.tag in "NJ" and before.tag not in "NSMJU" and before.word not in SAYING
        return "D" if points else "H" if before.tag in "NS" and after.tag in "XEVB" else "W"
    elif word == "so" and after.tag in "JR":
        return "R"
    elif tag in "BVEGJ" or (tag == "X" and word in ("can", "will", "might")):
        return _as_noun(earlier, before, token, after, later) or tag
    elif tag in "NS":
        return _as_verb(earlier if before.tag == "R" else before, token, after) or tag
    return tag


def _owns(before: Token, after: Token, later: Token) -> bool:
    """Whether "her" is as "his" or as "him"."""
    if before.word in _TAKES_BARE_VERB and (after.tag == "B" or entry(after.word).verb > 6):
        return False
    if after.tag in "JEGRC":
        if after.word in ("own", "back"):
            return after.word == "own" or before.tag not in "BVEG" or before.word in ("turned", "hurt")
        listed = after.tag == "J" and later.tag in "JK," and before.word not in _TAKES_BARE_VERB
        if after.tag == "R":
            return later.tag == "J" and after.word in ("very", "most", "newly")
        # "Lost her key" has a noun, and "found her calm" has none.
        least_noun = 0 if before.tag in "P.K" else 5 if after.tag == "J" else 10
        return later.tag in "NS" or listed or entry(after.word).noun > least_noun
    if after.tag in "BV" or after.word == "will":
        return entry(singular(after.word)).noun > 0 or after.word == "will"
    if before.word in _GIVING and later.tag not in "TZDO":
        return False
    return after.tag in "NSM"


def _as_noun(earlier: Token, before: Token, token: Token, after: Token, later: Token) -> str:
    tag, known = token.tag, entry(singular(token.word) if token.tag == "V" else token.word)
    noun = "S" if tag == "V" else "N"
    determined = before.tag in "DOZ" and (before.word not in _STANDS_ALONE or after.tag in "XE")
    described = before.tag == "J" and earlier.tag in "DOZJP" and before.word not in _STANDS_ALONE
    modifies = after.tag in "NSMJ" or (after.tag in "BV" and entry(singular(after.word)).noun > 3)
    if tag == "J":
        listed = after.tag == "C" or (after.tag in ",K" and later.tag == "J")
        is_noun = known.noun > (0 if after.tag in "XEV" else 1) and not modifies and not listed
        return "N" if (determined or described) and is_noun else ""
    if tag == "G" and known.noun and before.tag in "PW." and after.tag in ".,X":
        return "N"
    if tag in "EG" and (determined or described):
        if after.tag in "NSMJ" and (tag == "G" or determined or not entry(before.word).noun):
            return "J"
        return "N" if tag == "G" or (known.noun and determined) else ""
    if tag in "EG" or not (known.noun or determined):
        return ""
    if determined or described or (before.tag == "P" and tag != "X"):
        return noun
    if tag == "X":
        return "N" if before.tag == "N" and after.word in ("was", "is", "had", ".") else ""
    if before.tag in "EVGB" and before.word not in _TAKES_BARE_VERB and after.tag not in "DOU":
        return noun if known.noun > 1 else ""
    if before.tag in "N." and token.word not in _BARE_PAST:
        is_compound = before.tag == "N" and known.noun > (4 if tag == "B" else 7) and after.tag not in "DOU"
        return noun if after.tag == "X" or is_compound else ""
    return ""


def _as_verb(before: Token, token: Token, after: Token) -> str:
    plural = token.tag == "S"
    if token.word in _BARE_PAST and before.tag in "NSMUK" and after.tag in "DOUMP":
        return "E"
    stems = chain([token.word], (token.word[:-1], token.word[:-2], singular(token.word)) if plural else ())
    uses = max(entry(stem).verb for stem in stems)
    if not uses:
        return ""
    has_object = after.tag in "DOUMI"
    if before.word in _SUBJECTS or (plural and before.word == "it"):
        is_verb = plural == (before.word in ("he", "she", "it")) or before.word == "who"
    elif plural:
        is_likely = (uses > 2 or (before.tag == "M" and after.tag in "PRWT")) and after.tag not in "XEBK"
        is_verb = before.tag in "NMIH" and (has_object or is_likely)
    elif before.word in _MODALS:
        is_verb = True
    elif before.tag == "T":
        is_verb = has_object or uses > 4
    else:
        is_verb = (before.tag in "K.S" and has_object) or (before.tag == "S" and uses > 2)
    return ("V" if plural else "B") if is_verb else ""
