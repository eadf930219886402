"""The content words of a sentence in their dictionary forms, with no tagger or model."""

import re
from collections.abc import Mapping

from kee.inflections import ENDINGS, NOUN, SHORTEST_STEM, VERB
from kee.solvers.mentions import word_set
from kee.text import tokenise

_FUNCTION_WORDS = word_set(
    """a an the this that these those some any each every all both another other such own same i me my mine
    myself we us our ourselves you your yourself he him his himself she her hers herself it its itself they
    them their themselves who whom whose which what someone something somebody one am is are was were be been
    being has have had having do does did done will would shall should can could may might must of in on at to
    for from by with about as into onto upon than and or but if so because when while where there here then
    very too also just not no get got gotten became become"""
)
_IRREGULAR = {
    form: forms.split()[0]
    for forms in """arise arose arisen, awake awoke awoken, bear bore borne, beat beaten, begin began begun,
    bend bent, bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred,
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen, cling clung,
    come came, creep crept, deal dealt, dig dug, dive dove, draw drew drawn, dream dreamt, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
    flee fled, fling flung, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
    forgive forgave forgiven, freeze froze frozen, give gave given, go went gone, grow grew grown, hang hung,
    hear heard, hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid, lead led,
    leap leapt, learn learnt, leave left, lend lent, lie lain lying, die dying, tie tying, light lit,
    lose lost, make made, mean meant, meet met, mistake mistook mistaken, overcome overcame, pay paid,
    ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought,
    sell sold, send sent, shake shook shaken, shine shone, shoot shot, show shown, shrink shrank shrunk,
    sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid, speak spoke spoken, speed sped,
    spend spent, spill spilt, spin spun, spit spat, spring sprang sprung, stand stood, steal stole stolen,
    stick stuck, sting stung, stink stank, strike struck, swear swore sworn, sweep swept, swell swollen,
    swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, understand understood, wake woke woken, wear wore worn, weave wove woven, weep wept,
    win won, withdraw withdrew withdrawn, write wrote written, child children, foot feet, tooth teeth,
    man men, woman women, mouse mice, knife knives, wife wives, shelf shelves, thief thieves""".split(",")  # noqa: SIM905
    for form in forms.split()[1:]
}
_NEGATION = re.compile(r"\b(not|no|never|cannot|nobody|nothing)\b|n['’]t\b", re.IGNORECASE)
_ENDINGS = [(ending, replacement) for ending, replacement, parts in ENDINGS if parts & (NOUN | VERB)]
_LAST_LETTERS = tuple({ending for ending, _ in _ENDINGS})
_NOT_INFLECTED = re.compile(r"(ss|us|eed|^[^aeiouy]*(ing|ed))$")
# "Wedding" is far commoner than "wed", so it stands for itself.
_OWN_WORD_RATIO = 5


def content_words(text: str, known: Mapping[str, float]) -> list[str]:
    """Each once. `known` holds the words that may be dictionary forms, with how common each is."""
    tokens = (token.removesuffix("'s") for token in tokenise(text))
    kept = (token for token in tokens if token not in _FUNCTION_WORDS and not _NEGATION.search(token))
    return list(dict.fromkeys(base_form(token, known) for token in kept))


def base_form(word: str, known: Mapping[str, float]) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if not word.endswith(_LAST_LETTERS) or word in _FUNCTION_WORDS or _NOT_INFLECTED.search(word):
        return word
    stems = [word.removesuffix(ending) + new for ending, new in _ENDINGS if word.endswith(ending)]
    stems = [stem for stem in stems if stem in known and len(stem) >= SHORTEST_STEM]
    best = max((stem for stem in stems if stem not in _FUNCTION_WORDS), key=known.__getitem__, default=word)
    return word if known.get(word, 0) > _OWN_WORD_RATIO * known.get(best, 0) else best


def is_negated(text: str) -> bool:
    return _NEGATION.search(text) is not None
