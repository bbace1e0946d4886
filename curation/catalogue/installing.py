"""Download an ontology that the registry lists, and store it as a release."""

from django.db import transaction

from curation.catalogue.entries import Entry
from curation.catalogue.fetching import Limits, fetch
from curation.catalogue.registry import catalogue_folder, registry_load
from curation.jobs.models import Job, Queue, State
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from curation.projects.models import Project, User
from ontologies.services import release_import

LIMITS = Limits(megabytes=500, seconds=30 * 60, silent_seconds=30)


@transaction.atomic
def ontology_install_start(*, project: Project, actor: User, entry: Entry) -> Job:
    subject = f"{actor.pk}:{entry.id}"
    under_way = project.jobs.active().filter(kind=install_ontology.__name__, subject=subject)
    return under_way.first() or job_start(
        install_ontology,
        project=project,
        subject=subject,
        title=f"Installing {entry.title}",
        queue=Queue.LONG,  # A slow host must not hold up the rankings that a curator waits for.
        ontology_id=entry.id,
        actor_id=actor.pk,
    )


@job_handler
def install_ontology(run: Run, ontology_id: str, actor_id: int) -> int:
    # Looked up again, so that a waiting or retried job stops once the catalogue is turned off.
    entry = registry_load().installable(ontology_id)
    # Named after the job, so that the attempt after a crash clears what the crash left.
    path = catalogue_folder() / f"download-{run.job.pk}"
    try:
        with path.open("wb") as file:
            fetch(entry.file_url, file, LIMITS, run.stage(f"Downloading {entry.file_name}"))
        progress = run.stage("Reading the terms")
        release = release_import(path=path, name=entry.file_name, progress=progress)
    finally:
        path.unlink(missing_ok=True)
    release.viewers.add(actor_id)
    return release.pk


def installed_releases(user: User) -> dict[str, int]:
    """Return the release that the user last installed of each ontology."""
    jobs = Job.objects.filter(
        kind=install_ontology.__name__, state=State.DONE, arguments__actor_id=user.pk
    )
    return dict(jobs.order_by("pk").values_list("arguments__ontology_id", "result"))
