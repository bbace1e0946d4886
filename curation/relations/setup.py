"""Change how a project's relations are predicted."""

from curation.history.models import Change
from curation.history.recording import change_record
from curation.projects.models import Project, User
from curation.relations.models import Method, Setup
from curation.upkeep.policy import SETTINGS
from ontologies.models import Release

SETUP = "relation-setup:"  # The subject of a change to it.


def setup_ensure(project: Project, user: User) -> None:
    Setup.objects.get_or_create(project=project, defaults={"user": user})


def setup_set(
    *, project: Project, actor: User, method: Method, source: Release | None, suggests_source: bool
) -> Change:
    with change_record(project=project, actor=actor, kind=SETTINGS) as record:
        setup_ensure(project, actor)
        record.update(
            Setup.objects.filter(project=project),
            user_id=actor.pk,
            method=method.value,
            source_id=source.pk if source else None,
            suggests_source=suggests_source,
        )
        record.writes([f"{SETUP}{project.pk}"])
        which = "the suggested source" if suggests_source else source or "no source ontology"
        record.describe(f"Chose to predict relations by the method “{method.label}”, with {which}")
    return record.change
