"""Keep the queues of the Relations screen current."""

from typing import Any

from django.dispatch import receiver

from curation.concepts.statements import EDGES, PARENTS
from curation.concepts.tallies import subject_ids
from curation.history.models import Change
from curation.history.recording import changed, last_change
from curation.projects.models import Project
from curation.relations.edges import RELATIONS
from curation.relations.models import Setup
from curation.relations.queues import SCREEN
from curation.relations.queues.edges import EDGES_QUEUE
from curation.relations.settling import cards_settle
from curation.relations.setup import SETUP, setup_ensure
from curation.relations.training import training_cancel, training_keep_up
from curation.relations.types import MEANING
from curation.review.screens import opened


@receiver(changed)
def watch_change(change: Change, written: list[str], **signal: Any) -> None:
    project = change.project
    if change.kind == RELATIONS:
        setup_ensure(project, change.actor)
    if any(key.startswith(MEANING) for key in written):
        cards_settle(project, near=None)
    elif near := _groups_touched(change, written):
        cards_settle(project, near=near)
    if any(key.startswith(SETUP) for key in written):
        training_cancel(project)
    training_keep_up(project)


def _groups_touched(change: Change, written: list[str]) -> set[int]:
    """Return those whose edges have changed, or whose card an undo has opened again."""
    linked = [key.split(":")[1:] for key in written if key.startswith((PARENTS, EDGES))]
    groups = {int(pk) for ends in linked for pk in ends}
    if change.is_undo and change.kind == EDGES_QUEUE.change_kind:
        cards = change.project.suggestions.filter(pk__in=subject_ids(written, "suggestion:"))
        groups.update(cards.values_list("group", flat=True))
    return groups


@receiver(opened, sender=SCREEN)
def watch_opening(project: Project, **signal: Any) -> None:
    latest = last_change(project)
    if (behind := Setup.objects.filter(project=project, wanted__lt=latest)).exists():
        behind.update(wanted=latest)  # So that a training that is running follows up.
    training_keep_up(project)
