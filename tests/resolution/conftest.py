import pytest


@pytest.fixture
def resolve(workspace):
    """With `salience`, which needs no model."""
    return lambda text, **options: workspace.resolve(text, solver="salience", **options)


@pytest.fixture
def antecedents(resolve):
    def found(text, **options):
        return [one.antecedent and one.antecedent.text for one in resolve(text, **options).pronouns]

    return found
