from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from curation.projects.models import Project, User
from tests.curation.conftest import signed_in
from tests.curation.reviewing import Reviewer
from tests.curation.workshop import run_jobs

FIRST_RELEASE = [
    (app, "0001_initial")
    for app in ("ontologies", "projects", "history", "jobs", "concepts", "alignment")
]


def test_a_project_of_the_first_release_opens_whole_and_gets_its_queues(shop):
    run_jobs()
    shop.decide("hot", "match", "T:4")
    shop.decide("spots", "match", "T:4")
    before, exported = shop.grouping(), shop.export("sssom")
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    executor.migrate([(app, None) for app in ("upkeep", "corpus", "review")])
    MigrationExecutor(connection).migrate(FIRST_RELEASE)
    assert "concepts_statement" not in connection.introspection.table_names()
    MigrationExecutor(connection).migrate(latest)

    again = Reviewer(signed_in(User.objects.get()), Project.objects.get())
    assert (again.grouping(), again.export("sssom")) == (before, exported)
    again.client.get(again.url("review:review"))
    run_jobs()
    assert (again.summaries("merge"), again.summaries("recheck")) == (["spots"], [])
    again.reverse()
    assert again.verdicts("spots") == []
