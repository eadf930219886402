"""`nlp.add_pipe("kee_resolver")`. spaCy finds this module through an entry point, so it stays light."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from itertools import tee
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from kee.resolution.settings import DEFAULT_RESOLVER
from kee.settings import DEFAULT_MODEL
from kee.workspace import Workspace


class PronounResolver:
    def __init__(self, workspace: Workspace, solver: str, model: str, options: dict[str, Any]) -> None:
        self._recipe = workspace, solver, model, options
        self._open = ExitStack()
        self._resolver = self._open.enter_context(workspace.resolver(solver, model=model, **options))
        # Plain data, so that a Doc can be stored and sent between processes.
        Doc.set_extension("pronouns", default=None, force=True)
        Doc.set_extension("rewritten", default=None, force=True)
        Token.set_extension("antecedent", getter=_antecedent, force=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._recipe

    def __call__(self, doc: Doc) -> Doc:
        (resolved,) = self.pipe([doc])
        return resolved

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """`batch_size` is spaCy's, and unused: batches are counted in pronouns."""
        ahead, behind = tee(docs)
        for result, doc in zip(self._resolver.resolve(doc.text for doc in ahead), behind, strict=True):
            doc._.pronouns = [asdict(pronoun) for pronoun in result.pronouns]
            doc._.rewritten = result.rewritten
            yield doc


def _antecedent(token: Token) -> Span | None:
    pronouns = token.doc._.pronouns or []
    index = bisect_left(pronouns, token.idx, key=lambda pronoun: pronoun["start"])
    if index == len(pronouns) or pronouns[index]["start"] >= token.idx + len(token):
        return None
    found = pronouns[index]["antecedent"]
    return token.doc.char_span(found["start"], found["end"], alignment_mode="expand") if found else None


@Language.factory(
    "kee_resolver",
    default_config={"workspace": None, "solver": DEFAULT_RESOLVER, "model": DEFAULT_MODEL, "options": {}},
    assigns=["doc._.pronouns", "doc._.rewritten", "token._.antecedent"],
)
def make_resolver(
    nlp: Language, name: str, workspace: str | None, solver: str, model: str, options: dict[str, Any]
) -> PronounResolver:
    return PronounResolver(Workspace(workspace), solver, model, {"rewrite": True, **options})
