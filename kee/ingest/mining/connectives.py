"""A rule for each construction that states a cause. It is given the connective, and finds the two clauses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from kee.ingest.mining import lexicon
from kee.ingest.mining.clauses import SUBJECTS, after, before, children, read_clause
from kee.ingest.mining.english import lemma

if TYPE_CHECKING:
    from spacy.tokens import Token

_PRONOUNS = ("i", "he", "she", "we", "they")
_FINITE = ("VBD", "VBZ", "VBP", "MD")


class Link(NamedTuple):
    cause: "Token"
    effect: "Token"
    prevents: bool = False


def reason_clause(mark: "Token") -> Iterator[Link]:
    """As in "he fell because he slipped", and the same with since, for and as where they give a reason."""
    cause, word = mark.head, mark.lower_
    if mark.dep_ != "mark" or cause.dep_ != "advcl" or before(mark) in ("not", "n't", "ever", "long"):
        return
    effect = cause.head if cause.i < cause.head.i else _last_conjunct(cause.head, mark)
    tensed = any(token.tag_ in _FINITE for token in (cause, *children(cause, "aux", "auxpass")))
    if not tensed or after(mark) in ("if", "though", "soon", "yet"):
        return
    if effect.i < mark.i and _has_clause_before(effect, mark):
        return  # the reason may belong to either clause
    if word != "because" and effect.dep_ not in ("ROOT", "conj"):
        return
    if word == "for" and (before(mark) not in ",;" or _is_guess(effect) or not _explains(cause, effect)):
        return  # "he must be ill, for he is pale" gives evidence, which runs from effect to cause
    if word == "since" and cause.tag_ not in ("VBZ", "VBP") and _is_perfect(effect):
        return  # "he has lived here since he married"
    if word == "as" and not (_is_state(cause) and (cause.i < effect.i or before(mark) == ",")):
        return  # "he waved as he left"
    yield Link(cause, effect)


def result_clause(adverb: "Token") -> Iterator[Link]:
    """As in "it rained, so he left", and the same with therefore, thus, as a result and the like."""
    verb = adverb.head
    if adverb.lower_ in ("result", "consequence", "reason"):
        if (
            verb.lower_ not in ("as", "for")
            or children(adverb, "prep")
            or before(adverb) not in ("a", "this", "that")
        ):
            return
        verb = verb.head
    opens_clause = before(adverb) in (",", ";", "and") or (adverb.i and after(adverb) in _PRONOUNS)
    if adverb.lower_ in ("so", "thus") and not opens_clause:
        return  # "he said so", "he spoke thus"
    if adverb.lower_ == "so" and (
        after(adverb) in ("as", "to", "far", "long", "much") or not _has_subject(adverb)
    ):
        return  # "so as to" gives an aim, and "so loved" a degree
    if verb.tag_[:2] != "VB" or (verb.i < adverb.i and before(adverb) == after(adverb) == ","):
        return  # "he left, therefore, and walked home" looks back to another sentence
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
    cause = _last_conjunct(cause, adverb)
    if adverb.lower_ in ("so", "thus") and lemma(cause) in lexicon.MOVES:
        return  # "he came in, and so they sat down" only moves the story on
    if sum(word.dep_ in SUBJECTS for word in verb.doc[cause.i + 1 : adverb.i]) < 2:
        yield Link(cause, effect)


def degree(adverb: "Token") -> Iterator[Link]:
    """As in "so tired that he slept" and "too tired to walk"."""
    quality = adverb.head
    if adverb.dep_ != "advmod" or abs(quality.i - adverb.i) != 1 or quality.lower_ in lexicon.IDIOMS:
        return
    cause = quality.head if quality.dep_ in ("acomp", "advmod") else quality
    if quality.tag_[:2] == "RB" and quality.lower_ not in lexicon.FORCE and not children(cause, "dobj"):
        return  # in "walked so softly that none woke" the manner is the cause, not the walking
    if adverb.lower_ == "so":
        that = [word for word in adverb.doc[quality.i : quality.i + 7] if word.lower_ == "that"]
        if that and that[0].dep_ == "mark" and not _is_guess(that[0].head):
            yield Link(cause, that[0].head)
    elif quality.dep_ == "acomp" and quality.lower_ not in lexicon.COURTESIES and not children(cause, "neg"):
        for effect in children(quality, "xcomp"):
            yield Link(cause, effect, prevents=True)


def feeling(word: "Token") -> Iterator[Link]:
    """As in "glad to see her" and "angry that he lied"."""
    effect = _clause_head(word)
    degrees = ("too",) if word.lower_ in lexicon.IDIOMS else ("so", "too")
    graded = any(adverb.lower_ in degrees for adverb in word.doc[max(word.i - 2, 0) : word.i])
    if after(word) in ("to", "that") and not graded and _is_asserted(effect):
        for cause in (*children(word, "xcomp", "ccomp", "advcl"), *children(effect, "advcl")):
            if cause.left_edge.i == word.i + 1:
                yield Link(cause, effect)


def gerund(preposition: "Token") -> Iterator[Link]:
    """As in "fined for speeding", "broke it by dropping it" and "tired from running"."""
    governor, word = preposition.head, preposition.lower_
    if word == "by":
        causal = lemma(governor) not in lexicon.MANNERS and governor.dep_ not in ("amod", "appos", "acl")
    else:
        causal = _is_among(governor, lexicon.BEFORE_GERUND[word])
    follows = after(preposition).endswith("ing") or after(preposition) == "not"
    if causal and follows and 0 < preposition.i - governor.i < 10 and _is_asserted(_clause_head(governor)):
        for cause in children(preposition, "pcomp"):
            yield Link(cause, _clause_head(governor))


def reaction(mark: "Token") -> Iterator[Link]:
    """As in "she laughed when he fell" and "it sank after the hull split"."""
    cause, effect = mark.head, mark.head.head
    if cause.dep_ != "advcl" or mark.dep_ not in ("mark", "advmod") or _has_clause_before(effect, cause):
        return
    if lemma(cause) in lexicon.MOVES or (lemma(effect) in ("die", "kill") and _is_state(cause)):
        return  # "died when he was young"
    if _says(effect, lexicon.REACTIONS):
        yield Link(cause, effect)


def excess(mark: "Token") -> Iterator[Link]:
    """As in "he ran until he was tired"."""
    effect, cause = mark.head, _last_conjunct(mark.head.head, mark)
    if effect.dep_ == "advcl" and cause.i < mark.i and _says(effect, lexicon.STRAINS) and _is_asserted(cause):
        yield Link(cause, effect)


def symptom(noun: "Token") -> Iterator[Link]:
    """As in "trembled with fear" and "wept for joy"."""
    governor = noun.head.head
    joined = noun.dep_ == "pobj" and before(noun) in ("with", "for", "from", "of") and noun.i - governor.i < 5
    if joined and _is_among(governor, lexicon.SYMPTOMS) and _is_asserted(_clause_head(governor)):
        yield Link(noun, _clause_head(governor))


def circumstance(opener: "Token") -> Iterator[Link]:
    """As in "being tired, he slept" and "fearing a trap, she fled"."""
    opens = before(opener) in ("^", ",", "and", "but", "not")
    if opener.lower_ == "being" and not _says(opener, lexicon.STATES):
        return  # "being a Londoner, he..." is as often an aside
    if opens and opener.dep_ == "advcl" and opener.i < opener.head.i:
        yield Link(opener, opener.head)


def outcome(verb: "Token") -> Iterator[Link]:
    """As in "he shot the plane, causing it to crash" and "it froze and made the road slippery"."""
    joint = ("advcl", ",") if verb.lower_ in lexicon.CAUSING else ("conj", "and")
    if (verb.dep_, before(verb)) == joint and verb.head.i < verb.i:
        for effect in children(verb, "ccomp", "xcomp", "oprd"):
            if effect.tag_ == "VB" or effect.tag_[:2] == "JJ":
                yield Link(_last_conjunct(verb.head, verb), effect)


def _clause_head(predicate: "Token") -> "Token":
    return predicate.head if predicate.dep_ == "acomp" else predicate


def _last_conjunct(verb: "Token", connective: "Token") -> "Token":
    """In "he rose and left, for it was late" the connective goes with the nearer verb."""
    while nearer := [conj for conj in children(verb, "conj") if conj.i < connective.i]:
        verb = nearer[-1]
    return verb


def _has_clause_before(verb: "Token", end: "Token") -> bool:
    inner = (child for child in verb.rights if child.dep_ in ("ccomp", "advcl") and child.tag_[:2] == "VB")
    return any(clause.i < end.i for clause in inner)


def _has_subject(adverb: "Token") -> bool:
    return any(word.dep_ in (*SUBJECTS, "expl") for word in adverb.doc[adverb.i + 1 : adverb.i + 6])


def _explains(cause: "Token", effect: "Token") -> bool:
    """After "for", a motive is a reason, and so is whatever follows a reaction. Most else is an aside."""
    return _says(cause, lexicon.MOTIVES) or _says(effect, lexicon.REACTIONS)


def _is_guess(verb: "Token") -> bool:
    return lemma(verb) in lexicon.SEEMING or any(child.lower_ in lexicon.HEDGES for child in verb.children)


def _is_perfect(verb: "Token") -> bool:
    return any(lemma(aux) == "have" for aux in children(verb, "aux"))


def _is_among(token: "Token", lemmas: frozenset[str]) -> bool:
    return token.lower_ in lemmas or lemma(token) in lemmas


def _is_state(verb: "Token") -> bool:
    clause = read_clause(verb)
    return clause is not None and (clause.negated or clause.predicate.tag_[:2] == "JJ")


def _is_asserted(verb: "Token") -> bool:
    """In "not surprised to hear it" the hearing causes nothing."""
    clause = read_clause(verb)
    return clause is not None and not clause.negated


def _says(verb: "Token", lemmas: frozenset[str]) -> bool:
    clause = read_clause(verb)
    return clause is not None and not clause.negated and _is_among(clause.predicate, lemmas)
