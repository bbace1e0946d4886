import pytest

from tests.curation.relating import EXAMPLES, TABLE, Relater, Script


@pytest.fixture
def script(monkeypatch):
    monkeypatch.setattr("models_ml.relations.relating.discover", script := Script())
    monkeypatch.setattr("curation.relations.training.project_encoder", lambda project: (None, ""))
    return script


@pytest.fixture
def yard(empty):
    """The owner, in a project of defined concepts and no ontology."""
    yard = Relater(empty.client, empty.project)
    yard.add_phrases(TABLE)
    return yard


@pytest.fixture
def boat(yard, script):
    """The same with five examples. Its training is waiting."""
    yard.paste(EXAMPLES)
    return yard
