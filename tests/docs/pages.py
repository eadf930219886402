"""The manual's pages, as a Markdown parser sees them."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Block:
    language: str
    file: str | None
    """The name to save it under, from a fence such as ```toml title="grid.toml"."""
    text: str

    def commands(self):
        """Each command's words, and the output that is shown under it."""
        found, pending = [], ""
        for line in self.text.replace("\\\n", "").splitlines():
            if self.language == "console" and not pending and not line.startswith("$ "):
                found[-1][1].append(line)
                continue
            pending += line.removeprefix("$ ") + "\n"
            try:
                words = shlex.split(pending, comments=True)
            except ValueError:  # a quotation goes on in the next line
                continue
            found, pending = found + [(words, [])] * bool(words), ""
        assert not pending, f"A quotation is not closed: {pending}"
        return found


class Page:
    def __init__(self, path):
        self.path, self.name = path, path.relative_to(ROOT).as_posix()

    def __str__(self):
        return self.name

    @cached_property
    def _tokens(self):
        return MarkdownIt().enable("table").parse(self.path.read_text(encoding="utf-8"))

    def _inline(self, *kinds):
        return [child for token in self._tokens for child in token.children or () if child.type in kinds]

    @property
    def blocks(self):
        fences = [token for token in self._tokens if token.type == "fence"]
        heads = [re.fullmatch(r'(\w*)(?: title="(.+)")?', fence.info).groups() for fence in fences]
        return [Block(*head, fence.content) for head, fence in zip(heads, fences, strict=True)]

    @property
    def commands(self):
        shell = [block for block in self.blocks if block.language in ("sh", "console")]
        return [words for block in shell for words, _shown in block.commands()]

    @property
    def code_spans(self):
        return [token.content for token in self._inline("code_inline")]

    @property
    def links(self):
        return [token.attrs.get("href") or token.attrs["src"] for token in self._inline("link_open", "image")]

    @property
    def anchors(self):
        """As GitHub makes them of the headings."""
        starts = [index for index, token in enumerate(self._tokens) if token.type == "heading_open"]
        headings = [self._tokens[index + 1].content.lower() for index in starts]
        return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


README = Page(ROOT / "README.md")
GUIDES = [Page(path) for path in sorted(ROOT.glob("docs/guides/*.md"))]
TOPICS = [Page(path) for path in sorted(ROOT.glob("docs/*.md"))]
PAGES = [README, *GUIDES, *TOPICS]
