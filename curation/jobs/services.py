from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from curation.jobs.models import ACTIVE, STOPPED, UNLISTED, Job, Queue, State
from curation.jobs.queues import runner
from curation.jobs.running import Handler
from curation.projects.models import Project

SILENCE_LIMIT = timedelta(seconds=15)
CRASH_LIMIT = 3


@transaction.atomic
def job_start(
    handler: Handler, *, project: Project, subject: str, title: str, queue: Queue, **arguments: Any
) -> Job:
    """Queue a job, unless the same one is already waiting."""
    twins = project.jobs.filter(kind=handler.__name__, subject=subject)
    twins.filter(state__in=STOPPED).update(dismissed=True)
    twins.filter(title=UNLISTED).exclude(state__in=ACTIVE).delete()
    job = twins.filter(state=State.QUEUED).first() or project.jobs.create(
        kind=handler.__name__, subject=subject, title=title, queue=queue, arguments=arguments
    )
    _wake_worker(job)
    return job


def job_cancel(job: Job) -> None:
    Job.objects.active().filter(pk=job.pk).update(state=State.CANCELLED)


def job_retry(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=STOPPED)
    if stopped.update(state=State.QUEUED, error="", crashes=0, done=0, step="", dismissed=False):
        _wake_worker(job)


def job_dismiss(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=STOPPED).update(dismissed=True)


def jobs_resume() -> None:
    """Queue again what was running when the server stopped."""
    Job.objects.filter(state=State.RUNNING).update(state=State.QUEUED)


def jobs_sweep(queue: Queue) -> None:
    """Recover jobs whose worker died, and those that the queue has forgotten."""
    jobs = Job.objects.filter(queue=queue)
    silent = jobs.filter(state=State.RUNNING, heartbeat__lt=timezone.now() - SILENCE_LIMIT)
    if silent.exists():  # An idle sweep takes no write lock.
        silent.filter(crashes__gte=CRASH_LIMIT - 1).update(
            state=State.FAILED,
            error=f"The worker stopped {CRASH_LIMIT} times on this job. It may lack memory.",
        )
        silent.update(state=State.QUEUED, crashes=F("crashes") + 1)
    if not runner(queue).huey.pending_count():
        for job in jobs.filter(state=State.QUEUED).order_by("pk"):
            _wake_worker(job)


def _wake_worker(job: Job) -> None:
    # The sweep finds the job if this fails, so it must not fail a request that has committed.
    transaction.on_commit(lambda: runner(job.queue)(job.pk), robust=True)
