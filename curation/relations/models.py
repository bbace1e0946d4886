"""The curator's own relation types. Their edges are statements."""

from typing import Self

from django.db import models

from curation.history.models import Undoable
from curation.projects.models import Project


class RelationTypeQuerySet(models.QuerySet["RelationType"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True).order_by("pk")


class RelationType(Undoable):
    """The hierarchy's relation is built in, and has no row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="relation_types")
    key = models.CharField(max_length=80)  # What its statements hold, never given to another type.
    name = models.TextField()
    definition = models.TextField(blank=True)
    iri = models.TextField(blank=True)  # Set when it was borrowed from an ontology.
    inverse = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # Mutual.
    # Its edges are then stored turned round, in the hierarchy, and it has none of its own.
    inverts_is_a = models.BooleanField(default=False)
    symmetric = models.BooleanField(default=False)
    transitive = models.BooleanField(default=False)

    objects = RelationTypeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", "key", name="one_relation_key")]

    def __str__(self) -> str:
        return self.name

    def iri_in(self, project: Project) -> str:
        return self.iri or f"{project.namespace}relation:{self.key}"
