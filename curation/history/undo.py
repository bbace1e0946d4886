"""Reverse a change with a new one."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Q

from curation.history.models import Change, ChangeQuerySet, Subject
from curation.history.recording import Edit, change_record
from curation.projects.models import User
from ontologies.errors import InputError

NAMED_DEPENDANTS = 3


def change_reverse(*, change: Change, actor: User, request_id: UUID | None = None) -> Change:
    """Undo a change, or redo what an undo took back. Refuse if later changes depend on it."""
    with change_record(
        project=change.project, actor=actor, kind=change.kind, request_id=request_id
    ) as record:
        verb = "redone" if change.is_undo else "undone"
        if Change.objects.filter(reverses=change).exists():
            raise InputError(f"This is already {verb}: {change.summary}.")
        if later := _dependants(change):
            named = Change.objects.filter(pk__in=later[:NAMED_DEPENDANTS]).order_by("-pk")
            more = len(later) - NAMED_DEPENDANTS
            raise InputError(
                f"This cannot be {verb}, because later changes depend on it: "
                + "; ".join(map(str, named.defer("edits")))
                + (f"; and {more:,} more." if more > 0 else ".")
            )
        record.describe(change.summary, link=change.link)
        record.change.reverses = change
        record.change.origin_id = change.origin_id or change.pk
        record.change.is_undo = not change.is_undo
        record.subjects.update(change.subjects.values_list("key", "written"))
        for edit in reversed(change.edits):
            record.apply(
                Edit(
                    model=edit["model"], ids=edit["ids"], before=edit["after"], after=edit["before"]
                )
            )
    return record.change


def latest_undo(changes: ChangeQuerySet, *, actor: User, request_id: UUID | None) -> Change:
    """Undo the user's latest of these changes that still stands."""
    if latest := changes.filter(actor=actor).standing().order_by("-pk").first():
        return change_reverse(change=latest, actor=actor, request_id=request_id)
    raise InputError("You have no decision left to undo.")


def latest_redo(changes: ChangeQuerySet, *, actor: User, request_id: UUID | None) -> Change:
    """Redo the user's latest undo among these changes, unless they have decided something since."""
    own = changes.filter(Q(origin=None) | Q(is_undo=True, reversed_by=None), actor=actor)
    latest = own.order_by("-pk").first()
    if latest and latest.is_undo:
        return change_reverse(change=latest, actor=actor, request_id=request_id)
    raise InputError("There is nothing to redo.")


def _dependants(change: Change) -> list[int]:
    """Return the later changes, newest first, that clash with reversing this one."""
    own = change.subjects.values("key")
    clashing = Subject.objects.filter(change_id__gt=change.pk).filter(
        Q(key__in=own.filter(written=True)) | Q(key__in=own, written=True)
    )
    chains = defaultdict(list)
    for pk, origin in clashing.values_list("change_id", "change__origin_id").distinct():
        chains[origin or pk].append(pk)
    # A change and its reversal cancel out, so only a chain of odd length has any effect.
    return sorted((max(chain) for chain in chains.values() if len(chain) % 2), reverse=True)
