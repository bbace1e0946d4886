"""Start a target's jobs, and ask how the last one ended."""

from typing import Any

from curation.alignment.models import Target
from curation.jobs.models import STOPPED, Job, Queue
from curation.jobs.running import HANDLERS, Handler
from curation.jobs.services import job_start

# By name, since the job starts others that in turn start it.
REFINEMENT = "refine_rankings"


def target_job_start(
    handler: Handler, target: Target, title: str, queue: Queue, **arguments: Any
) -> Job:
    return job_start(
        handler,
        project=target.project,
        subject=target.subject,
        title=title,
        queue=queue,
        target_id=target.pk,
        **arguments,
    )


def refinement_start(target: Target) -> None:
    target_job_start(HANDLERS[REFINEMENT], target, "Improving candidates", Queue.LONG)


def latest_job(target: Target, kind: str) -> Job | None:
    return target.project.jobs.filter(kind=kind, subject=target.subject).order_by("-pk").first()


def stopped_refinement(target: Target) -> Job | None:
    """Return the job that failed, or was cancelled, before its model had ranked every group."""
    latest = latest_job(target, REFINEMENT)
    return latest if latest and latest.state in STOPPED else None
