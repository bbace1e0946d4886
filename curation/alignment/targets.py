"""Import ontologies, and choose which of them a project aligns with."""

from django.db import transaction

from curation.alignment.decisions import target_rely_on
from curation.alignment.models import Target
from curation.history.models import Change
from curation.history.recording import change_kind, change_record
from curation.jobs.models import Job, Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from curation.projects.models import Project, Upload, User
from ontologies.errors import InputError
from ontologies.models import Release
from ontologies.services import release_import

TARGET = change_kind("target", "Ontologies")
LONG_IMPORT_BYTES = 100 * 2**20


def ontology_import_start(*, project: Project, upload: Upload, language: str) -> Job:
    return job_start(
        import_ontology,
        project=project,
        subject=f"upload:{upload.pk}",
        title=f"Importing {upload}",
        queue=Queue.LONG if upload.file.size > LONG_IMPORT_BYTES else Queue.SHORT,
        upload_id=str(upload.pk),
        language=language,
    )


@job_handler
def import_ontology(run: Run, upload_id: str, language: str) -> int:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload is None:
        raise InputError("The uploaded file is gone. Upload it again.")
    run.step("Reading the terms")
    release = release_import(
        path=upload.path, name=upload.name, language=language, progress=run.progress
    )
    release.viewers.add(upload.actor)
    upload.delete()
    return release.pk


@transaction.atomic
def target_choose(*, project: Project, actor: User, release: Release, branch: str) -> Change | None:
    """Align the project with a release, or change the branch if it does so already."""
    root = release.terms.filter(key=branch, obsolete=False).first()
    if branch and root is None:
        raise InputError(f"The branch {branch} is obsolete, or not a term of {release}.")
    fields = {"branch": branch, "branch_label": root.label if root else ""}
    project.lock()
    target = project.targets.filter(release=release).first()
    if target and target.live and target.branch == branch:
        return None
    with change_record(project=project, actor=actor, kind=TARGET) as record:
        # A target that was removed comes back with its decisions.
        target = target or project.targets.create(release=release)
        level = target.level if branch == target.branch else None  # It counts from the root.
        record.update(Target.objects.filter(pk=target.pk), live=True, level=level, **fields)
        record.writes([target.subject])
        target.refresh_from_db()
        record.describe(f"Chose to align with {target}", link=target.get_absolute_url())
    return record.change


def target_remove(*, target: Target, actor: User) -> Change:
    with change_record(project=target.project, actor=actor, kind=TARGET) as record:
        target_rely_on(record, target)
        record.update(Target.objects.filter(pk=target.pk), live=False)
        record.writes([target.subject])
        record.describe(f"Stopped aligning with {target}")
    return record.change
