"""The Huey queues that wake the workers."""

from functools import cache

from django.conf import settings
from huey import SqliteHuey
from huey.api import TaskWrapper

from curation.jobs.running import job_run


@cache
def runner(queue: str) -> TaskWrapper:
    """Return the task that, called with a job's id, has a worker of this queue run it."""
    huey = SqliteHuey(
        str(queue), filename=str(settings.QUEUE_FILE), immediate=False, results=False, timeout=20
    )
    return huey.task()(job_run)
