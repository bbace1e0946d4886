"""Keep the queues current: near each change at once, and everywhere when retraining is due."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from curation.alignment.loaded import project_encoder
from curation.concepts.models import Phrase
from curation.concepts.statements import PARENTS
from curation.concepts.tallies import GROUP_SUBJECTS, LOOSE, subject_ids
from curation.history.models import Change
from curation.history.recording import changed, last_change, written_after
from curation.jobs.models import UNLISTED, Queue
from curation.jobs.running import Handler, Run, job_handler
from curation.jobs.services import job_start
from curation.projects.models import Project
from curation.review.kinds import kinds
from curation.review.models import Suggestion
from curation.review.offers import suggestions_clear
from curation.review.screens import REVIEW, opened
from curation.upkeep.auditing import Auditing
from curation.upkeep.matches import implied_offer
from curation.upkeep.models import POLICY, Survey
from curation.upkeep.naming import naming_start
from curation.upkeep.placing import Placing
from curation.upkeep.queues import ASSIGN, CONCEPT, REASSIGN
from curation.upkeep.queues.filing import REASSIGNING
from curation.upkeep.snapshot import snapshot_of
from ontologies.batches import batches

MANY_GROUPS = 200  # After a change to more, only a survey will do.
CHANGES_BETWEEN_SURVEYS = 50
DRIFT = 0.2  # So much growth calls for a survey too.
QUICK_PHRASES = 500


@receiver(changed)
def watch_change(change: Change, written: list[str], **signal: Any) -> None:
    project, prefixes = change.project, {key[: key.index(":") + 1] for key in written}
    if change.kind not in [kind.change_kind for kind in kinds()]:
        prefixes.discard("suggestion:")  # A verdict on another screen says nothing of phrases.
    if prefixes & {POLICY, "options:"}:
        survey_start(project)
    if prefixes & {*GROUP_SUBJECTS, LOOSE, "suggestion:"} or (
        change.is_undo and "verdict:" in prefixes
    ):
        _catch_up(project)
    if prefixes & {*GROUP_SUBJECTS, PARENTS, "verdict:", "target:", "suggestion:"}:
        _start(follow_matches, project)


@receiver(opened, sender=REVIEW)
def watch_opening(project: Project, **signal: Any) -> None:
    """Make up for a job that was cancelled, and have the worker load the vectors in good time."""
    _catch_up(project)
    _start(follow_matches, project)


def survey_start(project: Project) -> None:
    _start(survey_groups, project, "Checking the groups", Queue.LONG)


@job_handler
def survey_groups(run: Run) -> None:
    project = run.job.project
    run.step("Loading the model")
    encoder, fault = project_encoder(project)
    source = encoder.source if encoder else ""
    now = snapshot_of(project, source, run.stage("Reading the phrases"))
    survey = Survey.objects.filter(project=project).first() or Survey(project=project, number=0)
    survey.number += 1
    survey.source, survey.fault, survey.filed = source, fault, len(now.filing.rows)
    survey.phrases = len(now.rows)
    survey.assign_weights = Placing(now, survey.tag).everything(run.stage)
    survey.audit_weights = Auditing(now, survey.tag).everything(run.stage)
    survey.known = survey.audited = survey.placed = now.known
    project.refresh_from_db()  # It may have been deleted.
    survey.save()
    suggestions_clear(project)
    naming_start(project)
    if _has_drifted(survey):
        survey_start(project)
    elif last_change(project) > now.known:
        _catch_up(project)


@job_handler
def audit_near_changes(run: Run) -> None:
    _follow(run.job.project, Auditing, "audited")


@job_handler
def place_near_changes(run: Run) -> None:
    project = run.job.project
    cards = project.suggestions.open().filter(kind__in=[ASSIGN, CONCEPT])
    if Phrase.objects.of(project).filter(group=None).exists() or cards.exists():
        _follow(project, Placing, "placed")
    else:
        Survey.objects.filter(project=project).update(placed=F("audited"))


@job_handler
def follow_matches(run: Run) -> None:
    implied_offer(run.job.project)


def _follow(project: Project, work: type[Auditing] | type[Placing], mark: str) -> None:
    survey = Survey.objects.filter(project=project).first()
    if survey is None or _has_drifted(survey):
        _survey_unless_running(project)
        return
    now = snapshot_of(project, survey.source)
    groups = _groups_changed(project, getattr(survey, mark), now.known)
    is_done = len(groups) <= MANY_GROUPS and work(now, survey.tag).around(survey, groups)
    if is_done:
        Survey.objects.filter(pk=survey.pk, number=survey.number).update(**{mark: now.known})
    if not is_done or _is_retraining_due(survey, len(now.filing.rows)):
        _survey_unless_running(project)
    if groups or work is Placing:
        naming_start(project)


def _groups_changed(project: Project, after: int, until: int) -> set[int]:
    """A verdict counts as a change to its card's groups."""
    writes = written_after(project, after).filter(change__lte=until)
    keys = list(writes.values_list("key", flat=True))
    groups = subject_ids(keys, GROUP_SUBJECTS)
    undone = writes.filter(change__is_undo=True).values_list("key", flat=True)
    groups |= subject_ids(undone, "verdict:")  # A match may have ruled a merge out.
    for ids in batches(subject_ids(keys, "suggestion:")):
        cards = Suggestion.objects.filter(pk__in=ids, kind__in=[kind.key for kind in kinds()])
        pairs = cards.values_list("group", "other")
        groups.update(pk for pair in pairs for pk in pair if pk)
    return groups


def _has_drifted(survey: Survey) -> bool:
    """Say whether imports have brought too much to encode quickly, or to judge untrained."""
    added = Phrase.objects.of(survey.project).count() - survey.phrases
    return added > min(DRIFT * survey.phrases, QUICK_PHRASES)


def _is_retraining_due(survey: Survey, filed: int) -> bool:
    project = survey.project
    edits = written_after(project, survey.known).filter(key__startswith="members:")
    has_grown = abs(filed - survey.filed) > DRIFT * survey.filed
    if has_grown or edits.values("change").distinct().count() >= CHANGES_BETWEEN_SURVEYS:
        return True
    # Once the moves have run out, look again. That ends when a look brings no accepted move.
    moves = project.suggestions.waiting().filter(kind=REASSIGN)
    return edits.filter(change__kind=REASSIGNING.change_kind).exists() and not moves.exists()


def _survey_unless_running(project: Project) -> None:
    """One that is running looks at what it has missed when it ends."""
    if not project.jobs.active().filter(kind=survey_groups.__name__).exists():
        survey_start(project)


def _catch_up(project: Project) -> None:
    _start(audit_near_changes, project)
    _start(place_near_changes, project)


def _start(
    handler: Handler, project: Project, title: str = UNLISTED, queue: Queue = Queue.SHORT
) -> None:
    job_start(
        handler, project=project, subject=f"{REVIEW.name}:{project.pk}", title=title, queue=queue
    )
