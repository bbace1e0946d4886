"""The append-only record of what people did."""

from typing import Self

from django.db import models

from curation.projects.models import Project, User


class Undoable(models.Model):
    """A row of people's work. It is never deleted: a change switches it on, an undo off."""

    live = models.BooleanField(default=False)

    class Meta:
        abstract = True


class ChangeQuerySet(models.QuerySet["Change"]):
    def standing(self) -> Self:
        """What is still in effect: not an undo, and not undone."""
        return self.filter(is_undo=False, reversed_by=None)


class Change(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=40)
    summary = models.TextField()
    link = models.TextField(blank=True)  # The page that shows what was changed.
    # An undo reverses a change, and a redo reverses the undo. All of them share one origin.
    reverses = models.OneToOneField("self", models.CASCADE, null=True, related_name="reversed_by")
    origin = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    is_undo = models.BooleanField(default=False)
    request_id = models.UUIDField(null=True, unique=True)  # So that a retry counts once.
    edits = models.JSONField(default=list)  # Last, since it can be long and lists leave it out.

    objects = ChangeQuerySet.as_manager()

    def __str__(self) -> str:
        if self.origin_id is None:
            return self.summary
        return f"{'Undid' if self.is_undo else 'Redid'}: {self.summary}"


class Subject(models.Model):
    """Something that a change wrote or relied on, such as `members:12`."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="subjects")
    key = models.CharField(max_length=80)
    written = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["key", "change"])]

    def __str__(self) -> str:
        return self.key
