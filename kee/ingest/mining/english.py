"""spaCy's English model, cut down to tags and dependencies."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, cast

from kee.errors import KeeError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.pipeline import Lemmatizer
    from spacy.tokens import Token

MODEL = "en_core_web_sm"
_BASE_FORMS = {"VB", "JJ", "NN"}
_PARTS_OF_SPEECH = {"VB": "VERB", "JJ": "ADJ", "NN": "NOUN"}
# What spaCy's rules miss or get wrong: they take "singing" for a form of "singe".
_EXCEPTIONS = {
    **dict.fromkeys(("'s", "'m", "'re"), "be"),
    **dict.fromkeys(("'ve", "'d"), "have"),
    **{f"{verb}ing": verb for verb in ("sing", "swing", "spring")},
}
_lemmas: dict[tuple[str, str], str] = {}


def require_model() -> None:
    if find_spec("spacy") is None:
        raise KeeError(
            f"Mining needs spaCy. Run `pip install 'spacy>=3.8.2,<4' && python -m spacy download {MODEL}`."
        )
    if find_spec(MODEL) is None:
        raise KeeError(f"Mining needs spaCy's English model. Run `python -m spacy download {MODEL}`.")


@cache
def load_parser() -> "Language":
    import spacy
    from thinc.api import NumpyOps

    # Lemmas are wanted for a few words only, so `lemma` makes them on demand.
    parser = spacy.load(MODEL, exclude=["ner", "senter", "attribute_ruler"], disable=["lemmatizer"])
    # NumPy's BLAS is about twice as fast as the one that spaCy brings.
    for layer in parser.get_pipe("tok2vec").model.walk():  # type: ignore[attr-defined]
        layer.ops = NumpyOps(use_blis=False)
    return parser


def lemma(token: "Token") -> str:
    word, tag = token.lower_, token.tag_
    if (word, tag) not in _lemmas:
        found = word
        if tag not in _BASE_FORMS and tag[:2] in _PARTS_OF_SPEECH:
            token.pos_ = _PARTS_OF_SPEECH[tag[:2]]
            found = _lemmatizer().rule_lemmatize(token)[0]
        _lemmas[word, tag] = _EXCEPTIONS.get(word, found)
    return _lemmas[word, tag]


def is_dictionary_word(token: "Token") -> bool:
    """Whether the dictionary too has it as a verb or adjective, unlike names, dialect and wrong tags."""
    return lemma(token) in _dictionary(token.tag_[:2]) and (token.is_lower or token.i <= 1)


@cache
def _dictionary(tag: str) -> frozenset[str]:
    return frozenset(_lemmatizer().lookups.get_table("lemma_index")[_PARTS_OF_SPEECH[tag].lower()])


def _lemmatizer() -> "Lemmatizer":
    return cast("Lemmatizer", load_parser().get_pipe("lemmatizer"))
