"""Let each decision improve the waiting groups that resemble it, at once."""

from itertools import accumulate
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from curation.alignment import status
from curation.alignment.loaded import index_of
from curation.alignment.models import Manner, ModelVersion, Target, Verdict
from curation.alignment.ranking import quick_ranker
from curation.alignment.rankings import rankings_renew
from curation.alignment.starting import refinement_start, target_job_start
from curation.alignment.training import training_start_if_due
from curation.alignment.versions import rankings_outdate
from curation.concepts.models import Group
from curation.history.models import Change, Subject
from curation.history.recording import changed
from curation.jobs.models import UNLISTED, Queue
from curation.jobs.running import Run, job_handler
from models_ml.alignment.likeness import most_alike

SIMILAR_GROUPS = 60  # For each decision.
RIVAL_TERMS = 3
MAX_PHRASES = 400  # Half a second's work. Groups that are less alike wait for retraining.
MANY_DECISIONS = 50  # After so many at once, every group is ranked again.


@receiver(changed)
def learn_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith(("verdict:", "members:")) for key in written):
        for target in Target.objects.of(change.project):
            target_job_start(learn_from_decisions, target, UNLISTED, Queue.SHORT, since=change.pk)


@job_handler
def learn_from_decisions(run: Run, target_id: int, since: int) -> None:
    """A job that is waiting serves later changes too, so it takes all from `since` on."""
    target = Target.objects.get(pk=target_id)
    lessons = _changed_lessons(target, since)
    if lessons and not target.method:  # The paper's methods learn only by retraining.
        if len(lessons) > MANY_DECISIONS and ModelVersion.objects.in_use(target):
            rankings_outdate(target)
            refinement_start(target)
        else:
            affected = _affected(target, sorted(lessons)[:MANY_DECISIONS])
            rankings_renew(target, affected, quick_ranker(target, index_of(target)), run.progress)
    training_start_if_due(target)


def _changed_lessons(target: Target, since: int) -> set[int]:
    """Return the groups that teach or taught, and whose verdicts or phrases have changed."""
    kinds = Q(key__startswith=f"verdict:{target.pk}:") | Q(key__startswith="members:")
    subjects = Subject.objects.filter(kinds, change__gte=since, written=True)
    groups = {int(key.rpartition(":")[2]) for key in subjects.values_list("key", flat=True)}
    read = target.decisions.exclude(manner=Manner.BULK).exclude(verdict=Verdict.UNSURE)
    return groups.intersection(read.values_list("group", flat=True))


def _affected(target: Target, decided: list[int]) -> list[int]:
    """Return the open groups that are like these, then those that incline to the same terms."""
    current = target.rankings.filter(scope=target.scope, failed=False)
    waiting = current.filter(group__in=status.open_groups(target).values("pk"))
    theirs = list(current.filter(group__in=decided).values_list("vector", "candidates"))
    vectors = {pk: bytes(each) for pk, each in waiting.values_list("group", "vector") if each}
    alike = most_alike([bytes(vector) for vector, _ in theirs], vectors, SIMILAR_GROUPS)
    rivals = {each["term_id"] for _, candidates in theirs for each in candidates[:RIVAL_TERMS]}
    chosen = target.decisions.filter(group__in=decided).exclude(term="").values("term")
    inclined = waiting.filter(Q(term__in=rivals) | Q(term__in=chosen)).order_by("confidence")
    ids = list(dict.fromkeys([*alike, *inclined.values_list("group", flat=True)[:MAX_PHRASES]]))
    sizes = dict(Group.objects.filter(pk__in=ids).values_list("pk", "size"))
    ahead = accumulate((sizes[pk] for pk in ids), initial=0)
    return [pk for pk, phrases in zip(ids, ahead, strict=False) if phrases < MAX_PHRASES]
