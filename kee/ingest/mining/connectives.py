"""The constructions that state a cause: a cheap cue to find each, and a rule to read it from a parse."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining.clauses import children, read_clause, words
from kee.ingest.mining.english import lemma

if TYPE_CHECKING:
    from spacy.tokens import Token


class Link(NamedTuple):
    cause: "Token"
    effect: "Token"
    prevents: bool = False


class Connective(NamedTuple):
    triggers: frozenset[str]
    cue: str
    """A pattern in RE2 syntax, matched without regard to case, that a sentence must hold to be parsed."""
    read: Callable[["Token"], Iterator[Link]]


_FEELINGS = words(
    "glad happy sorry surprised pleased delighted astonished amazed shocked relieved proud disappointed sad "
    "grieved startled horrified annoyed amused alarmed thankful grateful angry vexed overjoyed furious upset"
)
# "Punished for stealing" gives a cause, where "used for cutting" gives a purpose.
_VERDICTS = words(
    "criticize criticise blame thank angry credit notable arrest condemn famous punish grateful apologize "
    "apologise scold reproach praise rebuke admire ashamed hate chide fine curse sentence reward sorry "
    "imprison execute hang convict sue reprimand reprove censure upbraid laugh despise love commend honor "
    "honour renowned notorious whip flog beat dismiss expel ban suspend jail ridicule mock abuse bless kill "
    "prosecute denounce congratulate applaud respect excommunicate banish indebted thankful attack disqualify"
)
# "Began by asking" and "replied by nodding" give a manner, not a result.
_MANNERS = words(
    "begin start end finish conclude close open commence continue proceed follow precede respond answer "
    "react retaliate counter mean call know accompany characterize characterise define judge go come take "
    "work occur celebrate pronounce find honor honour reciprocate act operate function argue distinguish "
    "wait return pass try use play treat interrupt explain"
)
_IDIOMS = words("good kind fortunate lucky unfortunate unlucky happened far long")
_MOTIVES = words("fear want wish love like hate need hope dread long desire intend feel know lose forget")
_SUBJECT = r"(i|he|she|they|we|you|it|there|the|his|her|their|my|our|no|a)\b"
_FINITE = ("VBD", "VBZ", "VBP", "MD")


def _reason_clause(mark: "Token") -> Iterator[Link]:
    """ "He fell because he slipped", and the same with since, for and as where they give a reason."""
    cause, word = mark.head, mark.lower_
    if mark.dep_ != "mark" or cause.dep_ != "advcl" or _before(mark) in ("not", "n't", "ever", "long"):
        return
    effect = cause.head if cause.i < cause.head.i else _last_conjunct(cause.head, mark)
    tensed = any(token.tag_ in _FINITE for token in (cause, *children(cause, "aux", "auxpass")))
    if not tensed or _after(mark) in ("if", "though", "soon", "yet"):
        return
    if effect.i < mark.i and any(verb.i < mark.i for verb in _clauses_after(effect)):
        return  # the reason may belong to either clause
    if word == "for" and (_before(mark) not in ",;" or _is_guess(effect) or not _explains(cause)):
        return  # "he must be ill, for he is pale" gives evidence, which runs from effect to cause
    if word == "since" and cause.tag_ not in ("VBZ", "VBP") and _is_perfect(effect):
        return  # "he has lived here since he married"
    if word == "as" and not (_is_state(cause) and (cause.i < effect.i or _before(mark) == ",")):
        return  # "he waved as he left"
    yield Link(cause, effect)


def _result_clause(adverb: "Token") -> Iterator[Link]:
    """ "It rained, so he left", and the same with therefore, thus, as a result and the like."""
    verb = adverb.head
    if adverb.lower_ in ("result", "consequence", "reason"):
        if verb.lower_ not in ("as", "for") or children(adverb, "prep"):
            return
        verb = verb.head
    if adverb.lower_ in ("so", "thus") and _before(adverb) not in (",", ";", "and"):
        return  # "he said so", "he spoke thus"
    if adverb.lower_ == "so" and (
        _after(adverb) in ("as", "far", "long", "much") or not _has_subject(adverb)
    ):
        return  # "so as to" gives an aim, and "so loved" a degree
    if verb.tag_[:2] != "VB":
        return
    if verb.i < adverb.i and (later := [conj for conj in children(verb, "conj") if conj.i > adverb.i]):
        cause, effect = verb, later[0]
    elif verb.i < adverb.i:
        return
    elif verb.dep_ in ("conj", "advcl", "ccomp") and verb.head.i < adverb.i:
        cause, effect = verb.head, verb
    elif earlier := [clause for clause in children(verb, "ccomp") if clause.i < adverb.i]:
        cause, effect = earlier[-1], verb
    elif verb.dep_ == "ROOT" and verb.sent.start and verb.doc[verb.sent.start - 1].text == ".":
        cause, effect = verb.doc[verb.sent.start - 1].sent.root, verb
    else:
        return
    yield Link(_last_conjunct(cause, adverb), effect)


def _degree(adverb: "Token") -> Iterator[Link]:
    """ "So tired that he slept", "too tired to walk", "strong enough to lift it"."""
    quality = adverb.head
    if adverb.dep_ != "advmod" or abs(quality.i - adverb.i) != 1 or quality.lower_ in _IDIOMS:
        return
    cause = quality.head if quality.dep_ in ("acomp", "advmod") else quality
    if adverb.lower_ == "so":
        that = [word for word in adverb.doc[quality.i : quality.i + 7] if word.lower_ == "that"]
        if that and that[0].dep_ == "mark" and quality.lower_ not in ("glad", "sorry", "thankful"):
            yield Link(cause, that[0].head)
    elif quality.dep_ == "acomp" and quality.lower_ not in _FEELINGS and not children(cause, "neg"):
        for effect in children(quality, "xcomp"):
            yield Link(cause, effect, prevents=adverb.lower_ == "too")


def _feeling(feeling: "Token") -> Iterator[Link]:
    """ "Glad to see her", "angry that he lied"."""
    effect = feeling.head if feeling.dep_ == "acomp" else feeling
    graded = any(adverb.lower_ in ("so", "too") for adverb in feeling.doc[max(feeling.i - 2, 0) : feeling.i])
    if _after(feeling) in ("to", "that", "when") and not graded:
        for cause in (*children(feeling, "xcomp", "ccomp", "advcl"), *children(effect, "advcl")):
            if cause.left_edge.i == feeling.i + 1:
                yield Link(cause, effect)


def _gerund(preposition: "Token") -> Iterator[Link]:
    """ "Fined for speeding", "broke it by dropping it"."""
    governor = preposition.head
    if lemma(governor) in _VERDICTS if preposition.lower_ == "for" else lemma(governor) not in _MANNERS:
        for cause in children(preposition, "pcomp"):
            if cause.tag_ == "VBG" and cause.i == preposition.i + 1 and 0 < cause.i - governor.i <= 8:
                yield Link(cause, governor.head if governor.dep_ == "acomp" else governor)


def _outcome(verb: "Token") -> Iterator[Link]:
    """ "He shot the plane, causing it to crash", "it froze, making the road slippery"."""
    if verb.dep_ == "advcl" and verb.head.i < verb.i and _before(verb) == ",":
        for effect in children(verb, "ccomp", "xcomp", "oprd"):
            if effect.tag_ == "VB" or effect.tag_[:2] == "JJ":
                yield Link(_last_conjunct(verb.head, verb), effect)


_PARTICIPLES = words("causing forcing prompting compelling enabling allowing leading making rendering")
CONNECTIVES = (
    Connective(
        words("because since for as"),
        rf"because|since {_SUBJECT}|[,;] for {_SUBJECT}"
        r"|(^|, |but |and )as (\w+ ){1,3}(not|no|never|cannot|(is|was|are|were) (too|very|so|quite))\b",
        _reason_clause,
    ),
    Connective(
        words("so therefore thus hence consequently thereby result consequence reason"),
        r"([,;]|and) (so|thus)\b|therefore|hence|consequently|thereby"
        r"|as a (result|consequence)|for th(is|at) reason",
        _result_clause,
    ),
    Connective(words("so too enough"), r"\bso (\w+ ){1,5}that\b|\btoo \w+ to\b|\w enough to\b", _degree),
    Connective(_FEELINGS, rf"\b({'|'.join(sorted(_FEELINGS))}) (to|that|when)\b", _feeling),
    Connective(words("by for"), r"\b(by|for) \w+ing\b", _gerund),
    Connective(_PARTICIPLES, rf", ({'|'.join(sorted(_PARTICIPLES))})\b", _outcome),
)


def _before(token: "Token") -> str:
    return token.doc[token.i - 1].lower_ if token.i else "^"


def _after(token: "Token") -> str:
    return token.doc[token.i + 1 : token.i + 2].text.lower()


def _last_conjunct(verb: "Token", connective: "Token") -> "Token":
    """In "he rose and left, for it was late" the connective goes with the nearer verb."""
    while nearer := [conj for conj in children(verb, "conj") if conj.i < connective.i]:
        verb = nearer[-1]
    return verb


def _clauses_after(verb: "Token") -> list["Token"]:
    return [child for child in verb.rights if child.dep_ in ("ccomp", "advcl") and child.tag_[:2] == "VB"]


def _is_guess(verb: "Token") -> bool:
    hedges = ("must", "may", "might", "evidently", "probably", "apparently", "perhaps", "doubtless")
    beliefs = ("seem", "appear", "know", "see", "think", "tell", "believe", "look")
    return lemma(verb) in beliefs or any(child.lower_ in hedges for child in verb.children)


def _explains(verb: "Token") -> bool:
    """After "for", a state, a motive or an earlier event is a reason; a plain event is mostly an aside."""
    return _is_state(verb) or _is_perfect(verb) or lemma(verb) in _MOTIVES


def _has_subject(adverb: "Token") -> bool:
    following = adverb.doc[adverb.i + 1 : adverb.i + 6]
    return any(word.dep_ in ("nsubj", "nsubjpass", "expl") for word in following)


def _is_perfect(verb: "Token") -> bool:
    return any(lemma(aux) == "have" for aux in children(verb, "aux"))


def _is_state(verb: "Token") -> bool:
    clause = read_clause(verb)
    return clause is not None and (clause.negated or clause.predicate.tag_[:2] == "JJ")
