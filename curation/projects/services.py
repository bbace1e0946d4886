from datetime import timedelta

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from curation.projects.models import Membership, Project, Role, Upload, User

UPLOAD_LIFETIME = timedelta(days=7)


@transaction.atomic
def project_create(*, owner: User, name: str, is_demo: bool = False) -> Project:
    project = Project.objects.create(name=name, is_demo=is_demo)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    return project


def upload_store(*, actor: User, file: "File[bytes]") -> Upload:
    for abandoned in Upload.objects.filter(created_at__lt=timezone.now() - UPLOAD_LIFETIME):
        abandoned.delete()
    upload = Upload(actor=actor, name=file.name or "")
    upload.file.save(upload.id.hex, file)  # The user's file name never becomes a path.
    return upload
