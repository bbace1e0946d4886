"""What groups are aligned with, and how."""

import json
from typing import Self

from django.db import models
from django.urls import reverse

from curation.history.models import Undoable
from curation.projects.models import Project
from ontologies.models import Release


class TargetQuerySet(models.QuerySet["Target"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True).select_related("release").order_by("pk")


class Target(Undoable):
    """An ontology, or a branch of one, that a project aligns with."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="targets")
    release = models.ForeignKey(Release, models.PROTECT, related_name="targets")
    branch = models.TextField(blank=True)
    branch_label = models.TextField(blank=True)
    level = models.PositiveSmallIntegerField(null=True)  # Null offers terms at any depth.
    thresholds = models.JSONField(default=list)  # With any, the curator goes level by level.
    method = models.CharField(max_length=40, blank=True)  # One of the paper's, or the default.
    encoder = models.TextField(blank=True)  # Empty chooses by the texts' languages.
    tunes = models.BooleanField(default=True)

    objects = TargetQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.release} › {self.branch_label}" if self.branch else str(self.release)

    def get_absolute_url(self) -> str:
        return f"{reverse('alignment:align', args=[self.project_id])}?target={self.pk}"

    @property
    def subject(self) -> str:
        return f"target:{self.pk}"

    @property
    def scope(self) -> str:
        """Candidates that were found for another scope are of no use."""
        return json.dumps([self.branch, self.level, bool(self.thresholds)])

    @property
    def setup(self) -> str:
        """A model serves only the setup that it was made for."""
        return json.dumps([self.branch, self.level, self.method, self.encoder, self.tunes])
