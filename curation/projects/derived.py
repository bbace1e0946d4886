"""Files in the cache that are made from one project's text, and go when it does."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models.signals import post_delete
from django.dispatch import receiver

from curation.projects.models import Project
from models_ml.storage import Arrays, save_arrays


def derived_file(project: Project, name: str) -> Path:
    return Path(settings.CACHE_FOLDER, "phrases", f"{project.uuid.hex}-{name}.arrays")


def derived_save(project: Project, name: str, arrays: Arrays) -> None:
    save_arrays(derived_file(project, name), arrays)
    if not Project.objects.filter(uuid=project.uuid).exists():  # Deleted while a job worked on it.
        forget_project(project)


@receiver(post_delete, sender=Project)
def forget_project(instance: Project, **signal: Any) -> None:
    pattern = derived_file(instance, "*")
    for path in pattern.parent.glob(pattern.name):
        path.unlink(missing_ok=True)
