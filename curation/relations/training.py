"""Train the relation model, and offer what it finds."""

from itertools import islice

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from curation.alignment.loaded import project_encoder
from curation.concepts.statements import EDGES, PARENTS
from curation.concepts.tallies import GROUP_SUBJECTS
from curation.corpus.models import documents_subject
from curation.history.recording import written_after
from curation.jobs.models import Job, Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_cancel, job_start
from curation.projects.derived import derived_file
from curation.projects.models import Project
from curation.relations.drafts import edge_drafts, novelty_drafts
from curation.relations.models import Method, Setup, Training
from curation.relations.queues import EDGE, NOVELTY, SCREEN
from curation.relations.queues.edges import EDGES_QUEUE
from curation.relations.queues.novelties import NOVELTIES_QUEUE
from curation.relations.setup import SETUP
from curation.relations.snapshot import Snapshot
from curation.relations.sources import source_load, source_of
from curation.relations.types import MEANING
from curation.review.kinds import Kind
from curation.review.models import Suggestion, Verdict
from curation.review.offers import suggestions_offer
from models_ml.relations.values import NO_FINDINGS, UNRELATED, Findings, Problem

MOST_OFFERED = 5000  # The others follow as these are decided.
VERDICTS_BETWEEN_TRAININGS = 5
TRAININGS_KEPT = 10


def training_keep_up(project: Project) -> None:
    """Train if it is due, in a project that uses Relations.

    Single verdicts and matches wait until there are several, or until someone opens the screen.
    """
    if not (setup := Setup.objects.filter(project=project).first()):
        return
    latest = Training.objects.of(project).first()
    if latest is None or _is_due(project, latest.known, setup.wanted > latest.known):
        training_start(project)


@transaction.atomic
def training_start(project: Project) -> None:
    """At most one job is active. It looks at what it has missed when it ends.

    Each has a subject of its own, so that it queues behind other work and not as a twin.
    """
    project.lock()
    number = Training.objects.of(project).values_list("number", flat=True).first() or 0
    subject = f"{SCREEN.name}:{project.pk}:{number + 1}"
    if not project.jobs.active().filter(subject=subject).exists():
        is_slow = Setup.objects.filter(project=project, method=Method.BOLT_K).exists()
        job_start(
            find_relations,
            project=project,
            subject=subject,
            title="Looking for relations",
            queue=Queue.TRAINING if is_slow else Queue.LONG,
            number=number + 1,
        )


def training_cancel(project: Project) -> None:
    for job in project.jobs.active().filter(kind=find_relations.__name__):
        job_cancel(job)


def latest_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=find_relations.__name__).order_by("-pk").first()


@job_handler
def find_relations(run: Run, number: int) -> None:
    project = run.job.project
    if Training.objects.filter(project=project, number=number).exists():  # It ended, unrecorded.
        return
    run.step("Reading the project")
    now, setup = Snapshot(project), Setup.objects.get(project=project)
    source = source_of(setup)
    problem = now.problem(source_load(source) if source else None)
    training = Training(
        project=project, number=number, known=now.known, method=setup.method, source=source
    )
    findings = _find(run, training, problem)
    run.step("Filling the queues")
    edges = list(islice(edge_drafts(now, findings.proposals), MOST_OFFERED))
    _clear(project)
    _offer(training, EDGES_QUEUE, edges)
    _offer(training, NOVELTIES_QUEUE, list(novelty_drafts(now, findings.novelties)))
    with transaction.atomic():
        project.lock()
        run.step("Done")  # It raises if the job was cancelled, and another has its number.
        training.save()
        training_keep_up(project)


def _find(run: Run, training: Training, problem: Problem) -> Findings:
    if all(example.relation == UNRELATED for example in problem.examples):
        return NO_FINDINGS
    run.step("Loading the model")
    from models_ml.relations.relating import discover  # Web processes never need its libraries.

    encoder, training.fault = project_encoder(training.project)
    findings = discover(
        problem,
        encoder=encoder,
        cache=settings.CACHE_FOLDER,
        shelf=derived_file(training.project, "concept-vectors"),
        method=training.method,
        stages=run.stage,
    )
    training.examples, training.denials = len(problem.examples), len(problem.denied)
    training.candidates, training.is_source_used = findings.candidates, findings.is_source_used
    training.tested, training.right, training.stated = findings.quality
    return findings


def _offer(training: Training, kind: Kind, drafts: list[Suggestion]) -> None:
    project = training.project
    for draft in drafts:
        draft.project = project
    # One that is marked unsure stays, whatever the model now thinks.
    unanswered = project.suggestions.open().filter(kind=kind.key, verdict=Verdict.NONE)
    suggestions_offer(
        project,
        kind,
        kind.holding(drafts),  # Verdicts have gone on meanwhile.
        replacing=unanswered.values_list("pk", flat=True),
        known=training.known,
        version=training.tag,
    )


def _clear(project: Project) -> None:
    """Delete withdrawn cards that nobody has answered, once none can still be on a screen."""
    recent = [each.tag for each in Training.objects.of(project)[:TRAININGS_KEPT]]
    dropped = project.suggestions.filter(kind__in=[EDGE, NOVELTY], current=False, in_history=False)
    dropped.exclude(model_version__in=recent).delete()


def _is_due(project: Project, known: int, is_wanted: bool) -> bool:
    prefixes = [*GROUP_SUBJECTS, PARENTS, EDGES, MEANING, SETUP, documents_subject(project)]
    telling = Q(change__kind__startswith=f"{SCREEN.name}:")
    for prefix in [*prefixes, "verdict:", "target:"] if is_wanted else prefixes:
        telling |= Q(key__startswith=prefix)
    news = written_after(project, known).filter(telling)
    if is_wanted or not project.suggestions.waiting().filter(kind=EDGE).exists():
        return news.exists()
    verdicts = Q(change__kind=EDGES_QUEUE.change_kind, change__is_undo=False)
    answered = news.filter(verdicts, key__startswith="suggestion:")
    return news.exclude(verdicts).exists() or answered.count() >= VERDICTS_BETWEEN_TRAININGS
