import pytest
from docs.reference import COMMANDS, GENERATED, METHODS, current, own_options


@pytest.mark.parametrize("page", GENERATED, ids=lambda page: page.name)
def test_the_reference_is_that_of_the_code(page):
    assert page.read_text(encoding="utf-8") == current(page), "Run `make docs`."


def test_every_option_and_method_says_what_it_does():
    options = [(name, option) for name, command in COMMANDS.items() for option in own_options(command)]
    assert [f"{name} {option.opts[0]}" for name, option in options if (option.help or "[")[0] == "["] == []
    assert [name for name, method in METHODS.items() if not method.__doc__] == []
