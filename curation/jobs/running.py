"""Claim one job, run it and record how it ended."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import close_old_connections, connection
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from curation.jobs.models import Job, State
from models_ml.progress import Progress
from ontologies.errors import InputError

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
REPORT_SECONDS = 0.25


class JobStoppedError(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    """One attempt at a job. Reporting progress is also where it learns that it must stop."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = 0.0

    def step(self, name: str) -> None:
        self._report(step=name, step_started_at=timezone.now(), done=0, total=0)

    def stage(self, name: str) -> Progress:
        self.step(name)
        return self.progress

    def progress(self, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._reported_at > REPORT_SECONDS:
            self._report(done=done, total=total)

    def save(self, **fields: Any) -> bool:
        """Write to the job's row, if this attempt still holds it."""
        held = Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=State.RUNNING)
        return bool(held.update(heartbeat=timezone.now(), **fields))

    def _report(self, **fields: Any) -> None:
        self._reported_at = time.monotonic()
        if not self.save(**fields):
            raise JobStoppedError


# A handler takes the run and the job's arguments. It may be cut off and run again at any point.
Handler = Callable[..., Any]
HANDLERS: dict[str, Handler] = {}


def job_handler(handler: Handler) -> Handler:
    HANDLERS[handler.__name__] = handler
    return handler


def job_run(job_id: int) -> None:
    """Run a job, then any twin that had to wait for it."""
    close_old_connections()
    waiting: int | None = job_id
    while waiting and (job := _attempt(waiting)):
        twins = Job.objects.filter(kind=job.kind, subject=job.subject, state=State.QUEUED)
        waiting = twins.values_list("pk", flat=True).first()


def _attempt(job_id: int) -> Job | None:
    running_twin = Job.objects.filter(
        kind=OuterRef("kind"), subject=OuterRef("subject"), state=State.RUNNING
    )
    # Checking inside the UPDATE lets only one worker win, however often the job was queued.
    claimable = Job.objects.filter(~Exists(running_twin), pk=job_id, state=State.QUEUED)
    if not claimable.update(
        state=State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now()
    ):
        return None
    run = Run(Job.objects.get(pk=job_id))
    ended = threading.Event()
    threading.Thread(target=_beat, args=[run, ended], daemon=True).start()
    try:
        run.save(result=HANDLERS[run.job.kind](run, **run.job.arguments), state=State.DONE)
    except JobStoppedError:
        pass
    except InputError as error:
        run.save(state=State.FAILED, error=str(error))
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) else None
        message = f"{cause or type(error).__name__}. The server's output has the details."
        if run.save(state=State.FAILED, error=f"Something went wrong: {message}"):
            logger.exception("Job %s (%s) failed", job_id, run.job.kind)
    finally:
        ended.set()
    return run.job


def _beat(run: Run, ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS):
        run.save()
    connection.close()
