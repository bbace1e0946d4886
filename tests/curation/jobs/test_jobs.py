from datetime import timedelta

from django.utils import timezone

from curation.jobs.models import Job, Queue, State
from curation.jobs.running import job_handler, job_run
from curation.jobs.services import CRASH_LIMIT, job_cancel, job_start, jobs_sweep
from ontologies.errors import InputError
from tests.curation.workshop import run_jobs


@job_handler
def count_attempts(run, cancel=False, fail_first=False):
    if cancel:
        job_cancel(run.job)
    if fail_first and run.job.attempt == 1:
        raise InputError("The loom is jammed.")
    run.progress(1, 1)
    return run.job.attempt


def start(shop, **arguments):
    return job_start(
        count_attempts,
        project=shop.project,
        subject="s",
        title="Counting",
        queue=Queue.SHORT,
        **arguments,
    )


def outcome(job):
    job.refresh_from_db()
    return job.state, job.result


def test_a_job_runs_once_however_often_it_is_queued(empty):
    job = start(empty)
    assert start(empty) == job
    job_run(job.pk)
    job_run(job.pk)
    assert outcome(job) == (State.DONE, 1)


def test_a_cancelled_job_stops_at_its_next_report(empty):
    job = start(empty, cancel=True)
    run_jobs()
    assert outcome(job) == (State.CANCELLED, None)


def test_a_failed_job_keeps_its_reason_and_can_be_retried(empty):
    job = start(empty, fail_first=True)
    run_jobs()
    assert Job.objects.in_tray().get().error == "The loom is jammed."
    empty.client.post(empty.url("jobs:retry", job.pk))
    run_jobs()
    assert outcome(job) == (State.DONE, 2)


def test_a_job_whose_worker_dies_is_queued_again_but_not_for_ever(empty):
    job, states = start(empty), []
    for _ in range(CRASH_LIMIT):
        Job.objects.update(state=State.RUNNING, heartbeat=timezone.now() - timedelta(minutes=1))
        jobs_sweep(Queue.SHORT)
        states.append(outcome(job)[0])
    assert states == [State.QUEUED, State.QUEUED, State.FAILED]
