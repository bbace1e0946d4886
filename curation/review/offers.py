"""Put suggestions in the queues, and withdraw those that no longer hold."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from curation.concepts.tallies import GROUP_SUBJECTS, subject_ids
from curation.history.models import Change
from curation.history.recording import changed, written_after
from curation.projects.models import Project
from curation.review.kinds import KINDS, Kind
from curation.review.models import OPEN, Suggestion, Verdict
from models_ml.calibration import calibrated
from models_ml.grouping.rule import PROPOSED
from ontologies.batches import batches

VERDICTS_LEARNT_FROM = 500
PROPOSAL = (
    *("current", "group", "other", "score", "confidence", "proposed", "has_warning", "mentions"),
    *("model_version", "known", "summary", "items", "evidence"),
)


def suggestions_offer(
    project: Project,
    kind: Kind,
    drafts: Sequence[Suggestion],
    *,
    replacing: Collection[int],
    known: int,
    version: str = "",
) -> None:
    """Store unsaved drafts, and withdraw those of the `replacing` ids that are not among them.

    A draft that is not `proposed` already becomes so if it is probable enough.
    """
    confidences = _confidences(project, kind, drafts) if drafts else []
    for draft, confidence in zip(drafts, confidences, strict=True):
        draft.project_id, draft.kind, draft.model_version = project.pk, kind.key, version
        draft.known, draft.confidence = known, confidence
        draft.proposed = draft.proposed or confidence >= PROPOSED
    offered = {draft.fingerprint for draft in drafts}
    for ids in batches(replacing):
        held = Suggestion.objects.filter(pk__in=ids, current=True, known__lte=known)
        if gone := [pk for pk, key in held.values_list("pk", "fingerprint") if key not in offered]:
            held.filter(pk__in=gone).update(current=False)
    for batch in batches(drafts, 1000):
        _store(project, kind, batch, known)


def _confidences(project: Project, kind: Kind, drafts: Sequence[Suggestion]) -> list[float]:
    read = project.suggestions.read().filter(kind=kind.key).order_by("-known")
    latest = read.values_list("score", "verdict", "edited")[:VERDICTS_LEARNT_FROM]
    verdicts = [(score, said == Verdict.ACCEPTED and not edited) for score, said, edited in latest]
    return calibrated([draft.score for draft in drafts], verdicts)


@transaction.atomic
def _store(project: Project, kind: Kind, drafts: list[Suggestion], known: int) -> None:
    project.lock()
    since = written_after(project, known)
    since = since.exclude(change__kind=kind.change_kind) if kind.is_independent else since
    outdated = subject_ids(since.values_list("key", flat=True), GROUP_SUBJECTS)
    twins = project.suggestions.filter(fingerprint__in=[draft.fingerprint for draft in drafts])
    closed = twins.filter(~Q(verdict__in=OPEN) | Q(known__gt=known))
    taken = set(closed.values_list("fingerprint", flat=True))
    Suggestion.objects.bulk_create(
        [
            draft
            for draft in drafts
            if draft.fingerprint not in taken
            and outdated.isdisjoint([draft.group_id, draft.other_id])
        ],
        update_conflicts=True,
        unique_fields=["project", "fingerprint"],
        update_fields=PROPOSAL,
    )


def suggestions_clear(project: Project) -> None:
    """Delete the withdrawn ones that nobody has ever answered, and that nobody can."""
    lasting = [kind.key for kind in KINDS.values() if kind.outlasts_model]
    project.suggestions.filter(current=False, in_history=False).exclude(kind__in=lasting).delete()


@receiver(changed)
def withdraw_after_change(change: Change, written: list[str], **signal: Any) -> None:
    """A verdict leaves independent cards of its queue standing, as long as their groups exist."""
    answered = subject_ids(written, "suggestion:")
    in_queue = [k.key for k in KINDS.values() if k.is_independent and k.change_kind == change.kind]
    for prefixes, spared in ((GROUP_SUBJECTS, in_queue), ("group:", [])):
        for ids in batches(subject_ids(written, prefixes)):
            about = Suggestion.objects.filter(Q(group__in=ids) | Q(other__in=ids))
            about.exclude(kind__in=spared).exclude(pk__in=answered).update(current=False)
