"""Keep the queues of the Relations screen current."""

from typing import Any

from django.dispatch import receiver

from curation.concepts.statements import EDGES, PARENTS
from curation.history.models import Change
from curation.history.recording import changed, last_change
from curation.projects.models import Project
from curation.relations.edges import RELATIONS
from curation.relations.models import Setup
from curation.relations.queues import SCREEN
from curation.relations.settling import settled_withdraw
from curation.relations.setup import SETUP, setup_ensure
from curation.relations.training import training_cancel, training_keep_up
from curation.relations.types import MEANING
from curation.review.screens import opened


@receiver(changed)
def watch_change(change: Change, written: list[str], **signal: Any) -> None:
    project = change.project
    if change.kind == RELATIONS:
        setup_ensure(project, change.actor)
    linked = [key.split(":")[1:] for key in written if key.startswith((PARENTS, EDGES))]
    if any(key.startswith(MEANING) for key in written):
        settled_withdraw(project, near=None)
    elif linked:
        settled_withdraw(project, near={int(pk) for ends in linked for pk in ends})
    if any(key.startswith(SETUP) for key in written):
        training_cancel(project)
    training_keep_up(project)


@receiver(opened, sender=SCREEN)
def watch_opening(project: Project, **signal: Any) -> None:
    latest = last_change(project)
    if (behind := Setup.objects.filter(project=project, wanted__lt=latest)).exists():
        behind.update(wanted=latest)  # So that a training that is running follows up.
    training_keep_up(project)
