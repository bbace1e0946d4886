import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from models_ml.progress import ignore_progress
from ontologies.formats.ontology import read_ontology
from ontologies.models import Release
from ontologies.services import release_import, release_load
from ontologies.terms import Relation
from tests.ontologies.formats.test_relation_types import OBO


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.obo").write_text(OBO)
    return tmp_path / "a.obo"


def upload(path):
    return Release.objects.get(
        pk=release_import(path=path, name=path.name, progress=ignore_progress).pk
    )


@pytest.mark.django_db
def test_a_release_keeps_its_relations(path):
    assert release_load(upload(path)).relations == read_ontology(path).relations


@pytest.mark.django_db(transaction=True)
def test_an_older_release_gets_relations_from_its_edges_and_names_from_its_file(path):
    upload(path)
    MigrationExecutor(connection).migrate([("ontologies", "0001_initial")])
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    assert list(Release.objects.get().relation_values.values()) == [
        Relation("part_of", "part_of", uses=1),
        Relation("moves", "moves", uses=1),
    ]
    assert upload(path) == Release.objects.get()
    assert Release.objects.get().relation_values == read_ontology(path).relations
