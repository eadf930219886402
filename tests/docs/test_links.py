"""What the pages point to exists: files, headings, commands and options."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from docs.pages import PAGES, README, ROOT, Page
from docs.reference import COMMANDS, flags

ALL_FLAGS = {flag for command in COMMANDS.values() for flag in flags(command)} | {"--help", "--version"}
CHANGELOG = Page(ROOT / "CHANGELOG.md")


@pytest.mark.parametrize("page", [*PAGES, CHANGELOG], ids=str)
def test_links_reach_their_files_and_headings(page):
    for link in map(urlsplit, page.links):
        if not link.scheme:
            target = (page.path.parent / unquote(link.path)).resolve() if link.path else page.path
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in Page(target).anchors, link.geturl()


def test_the_readme_links_every_page():
    assert {page.name for page in PAGES} - set(README.links) == {README.name}


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_commands_options_and_files_named_in_the_text_exist(page):
    scripts = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("benchmarks/**/*.py"))
    for span in page.code_spans:
        named = set(re.findall(r"(?<!\S)--[a-z][\w-]*", span))
        if re.match(r"kee [a-z]", span):
            meant = [name for name in COMMANDS if name.split()[0] == span.split()[1]]
            assert meant, span
            assert named <= {"--help", *(flag for name in meant for flag in flags(COMMANDS[name]))}, span
        elif span.startswith("--"):
            assert all(f'"{flag}"' in scripts for flag in named - ALL_FLAGS), span
        for path in re.findall(r"(?<!\S)(?:kee|benchmarks|tests|\.ci)/[\w./-]*", span):
            assert (ROOT / path).exists(), span
