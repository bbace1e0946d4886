"""People, their projects, and files that wait to be imported."""

import uuid
from pathlib import Path
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    pass


class Role(models.TextChoices):
    OWNER = "owner"
    REVIEWER = "reviewer"
    CURATOR = "curator"
    VIEWER = "viewer"


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(memberships__user=user)


class Project(models.Model):
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    name = models.CharField(max_length=200)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def namespace(self) -> str:
        """The stem of the IRIs in this project's exports."""
        return f"urn:termloom:{self.uuid}:"

    def lock(self) -> None:
        """Make other writers to this project wait until the transaction ends."""
        Project.objects.select_for_update().get(pk=self.pk)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("project", "user", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Upload(models.Model):
    """A file between its upload and its import, seen only by whoever sent it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    actor = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    name = models.TextField()
    file = models.FileField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.file.delete(save=False)
        return super().delete(*args, **kwargs)

    @property
    def path(self) -> Path:
        return Path(self.file.path)
