"""Number, kind and gender of a noun phrase, from what its own words say. No occupation has a gender."""

from collections.abc import Sequence
from typing import NamedTuple

from kee.solvers.mentions import word_set
from kee.solvers.salience.lexicon import Entry, entry, singular
from kee.solvers.salience.tokens import Token

_MASCULINE = word_set(
    """man boy gentleman lad guy fellow chap bloke male father dad daddy papa pa son brother husband uncle
    nephew grandfather grandpa granddad grandson stepfather stepson stepbrother godfather boyfriend fiancé
    widower bridegroom bachelor schoolboy king prince emperor duke earl baron lord sir mr mister monsieur
    herr signor señor monk friar"""
)
_FEMININE = word_set(
    """woman girl lady lass gal female mother mom mum mommy mummy mama mamma ma daughter sister wife aunt
    auntie niece grandmother grandma granny granddaughter stepmother stepdaughter stepsister godmother
    girlfriend fiancée widow bride maiden schoolgirl queen princess empress duchess countess baroness dame
    madam madame ma'am mrs ms miss mme mlle mademoiselle frau signora señora mistress nun actress waitress
    hostess heiress goddess governess landlady heroine housewife"""
)
TITLES = word_set(
    """mr mrs ms mx miss dr prof sir lady lord madam madame mme mlle monsieur herr frau signor signora aunt
    uncle captain capt colonel col major general gen lieutenant lt sergeant sgt doctor professor president
    senator sen governor gov judge rev reverend father mother sister brother king queen prince princess
    master officer detective mayor nurse coach old little poor young dear"""
)
_ANY_NUMBER = word_set("sheep fish deer aircraft series species offspring data media staff salmon")
CLASSES = word_set(
    "poor rich elderly homeless wounded military english french dutch chinese japanese british"
)
"""Adjectives that name people: "the poor"."""
_PLURAL = CLASSES | word_set(
    "police people cattle folk poultry clergy these those both many few several others all"
)
_PEOPLE = word_set("people folk folks police others one other those latter former")
_COMPANIES = word_set("inc ltd co corp llc plc")
_NOT_COMPOUNDS_OF_MAN = word_set("human german roman shaman freshman chairman layman talisman ottoman")


class Traits(NamedTuple):
    plural: float = 0.0
    """A half where the word has one form for both numbers. The next five are shares of its uses too."""
    person: float = 0.0
    animal: float = 0.0
    group: float = 0.0
    place: float = 0.0
    time: float = 0.0
    gender: float = 0.0
    """1 or -1 where a word such as "Mr." or "mother" says masculine or feminine."""
    name_gender: float = 0.0
    """Between the two, as the given name leans."""


def noun_traits(head: Token) -> Traits:
    word = head.word.split("-in-law")[0].removeprefix("ex-")
    if head.tag == "I":
        return Traits(person=float(not word.endswith("thing")))
    if head.tag in "CDJ" or word in _PEOPLE:
        plural = word in _PLURAL or word == "folks" or (head.tag == "C" and word != "one")
        return Traits(float(plural), 1.0 if word in ("people", "folk", "folks", "police") else 0.5)
    lemma = singular(word) if head.tag == "S" else word
    if not entry(lemma).noun and lemma not in _FEMININE | _MASCULINE:
        lemma = lemma.rpartition("-")[2]
    plural = head.tag == "S" or word in _PLURAL
    number = 0.5 if word in _ANY_NUMBER else float(plural)
    if gender := _gender(lemma):
        return Traits(number, person=1.0, gender=gender)
    known = entry(lemma) if entry(lemma).noun else entry(lemma.title())
    if not known.noun:
        return Traits(number, person=0.8 if lemma.endswith(("er", "or", "ist", "ian")) else 0.2)
    says_man = known.person > 5 and lemma.endswith("man") and lemma not in _NOT_COMPOUNDS_OF_MAN
    if lemma.endswith(("er", "or")) and 7 < known.person < 10:  # WordNet's servers and toasters are people
        known = known._replace(person=7)
    return _of_entry(known)._replace(plural=number, name_gender=0.6 * says_man)


def name_traits(name: Sequence[Token], has_article: bool) -> Traits:
    words = [token.word.rstrip(".") for token in name]
    if "of" in words[1:]:
        return name_traits(name[: words.index("of", 1)], has_article=True)
    titles = count_titles(name)
    gender = next(filter(None, map(_gender, words[: titles + 1])), 0.0)
    first, whole = entry(words[titles].title()), entry(" ".join(words).title())
    votes = first.male + first.female
    lean = (first.male - first.female) / (votes + 1)
    lean *= abs(lean)  # a name that both sexes bear says little
    last = entry(singular(words[-1]))
    plural = float(has_article and words[-1].endswith("s") and not words[-1].endswith(("ss", "us")))
    if words[-1] in _COMPANIES:
        return Traits(group=1.0)
    if gender or (titles and not has_article):
        # After "Mrs." or "Dr.", a lone name is likelier a surname than a given one.
        return Traits(person=1.0, gender=gender, name_gender=lean * (not gender and len(words) > titles + 1))
    if whole.time > 5 and votes < 2:  # "Monday", but not "April"
        return _of_entry(whole)._replace(person=0.1)
    if whole.place + whole.group > 5 and votes < 6:
        return _of_entry(whole)._replace(person=0.4 if votes or whole.group else 0.1)
    if (has_article or len(words) > 1) and last.group + last.place > 6 and (has_article or votes < 6):
        return _of_entry(last)._replace(plural=plural)
    if votes and not has_article:
        return Traits(person=1.0 if votes > 2 else 0.8, name_gender=lean)
    if has_article:
        return (_of_entry(last) if last.noun else Traits(person=0.3, group=0.3))._replace(plural=plural)
    if name[-1].text.isupper():
        return Traits(person=0.3, group=0.5)
    return Traits(person=0.8 if first.person > 5 else 0.5, group=0.2)


def count_titles(name: Sequence[Token]) -> int:
    """The last word is never one: "the King"."""
    return next(
        (i for i, token in enumerate(name[:-1]) if token.word.rstrip(".") not in TITLES), len(name) - 1
    )


def combined(old: Traits, new: Traits) -> Traits:
    """Of one entity, from two ways of naming it."""
    surer = new if new.person > old.person else old
    return surer._replace(gender=old.gender or new.gender, name_gender=old.name_gender or new.name_gender)


def _gender(word: str) -> float:
    return float(word in _MASCULINE) - float(word in _FEMININE or word.endswith("woman"))


def _of_entry(known: Entry) -> Traits:
    shares = (known.person, known.animal, known.group, known.place, known.time)
    return Traits(0.0, *(share / 10 for share in shares))
