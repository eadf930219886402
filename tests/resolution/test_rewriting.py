import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("Tom sold his house.", "Tom sold Tom's house."),
        ("Tom’s back. His car broke.", "Tom’s back. Tom’s car broke."),
        ("The boys lost their ball.", "The boys lost the boys' ball."),
        ("Ann left. I took her coat and thanked her.", "Ann left. I took Ann's coat and thanked Ann."),
        ("Ann says the cup is hers.", "Ann says the cup is Ann's."),
        ("I saw a dog. It barked.", "I saw a dog. The dog barked."),
        ("An owl sat there, and I fed it.", "An owl sat there, and I fed the owl."),
        ("Owls hunt when they wake.", "Owls hunt when owls wake."),
        ("Tom says he's tired.", "Tom says Tom is tired."),
        ("Tom says he's been ill.", "Tom says Tom has been ill."),
        ("Ann said she'd left, and she'd call.", "Ann said Ann had left, and Ann would call."),
        ("The boys say they're late.", "The boys say the boys are late."),
        ("The client says they want more.", "The client says the client wants more."),
        ("Tom rang his mother. She sang.", "Tom rang Tom's mother. Tom's mother sang."),
        (
            "Mr. Tom\r\nSawyer  came 😀.\r\nHe sat.\r\n",
            "Mr. Tom\r\nSawyer  came 😀.\r\nMr. Tom Sawyer sat.\r\n",
        ),
    ],
)
def test_antecedents_take_the_pronouns_places(resolve, text, rewritten):
    assert resolve(text, rewrite=True).rewritten == rewritten


@pytest.mark.parametrize(
    "text",
    [
        "Tom hurt himself.",
        "Everyone took their seat.",
        "No boy forgot his book.",
        "A driver must show his or her licence.",
        "Ann is late, isn't she?",
        "It is raining, and he left.",
        "",
    ],
)
def test_what_would_change_its_meaning_stays(resolve, text):
    assert resolve(text, rewrite=True).rewritten == text


def test_the_documented_examples_hold(resolve):
    page = (Path(__file__).parents[2] / "docs" / "resolve.md").read_text()
    rows = re.findall(r"(?m)^\| [^|]+ \| ([^|]+\.) \| ([^|]+\.) \|$", page)
    assert len(rows) > 5
    assert [resolve(text, rewrite=True).rewritten for text, _ in rows] == [after for _, after in rows]
