"""How well a stored ontology suits a project."""

from django.db import models

from curation.projects.models import Project
from ontologies.models import Release

POOR_SHARE = 0.25


class Fit(models.Model):
    """Derived. It holds for as long as the project's phrases give the same stamp."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="fits", db_index=False)
    release = models.ForeignKey(Release, models.CASCADE, related_name="+")
    stamp = models.CharField(max_length=64)
    by_spelling = models.BooleanField()
    coverage = models.JSONField()  # The fields of `models_ml.alignment.coverage.Coverage`.

    class Meta:
        constraints = [models.UniqueConstraint("project", "release", name="one_fit")]

    def __str__(self) -> str:
        return f"{self.release} for {self.project}"

    @property
    def is_poor(self) -> bool:
        return bool(self.coverage["share"] < POOR_SHARE)
