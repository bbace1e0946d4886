"""The curator's own relation types, and how their edges are predicted. Edges are statements."""

from typing import Self

from django.db import models
from django.urls import reverse

from curation.history.models import Undoable
from curation.projects.models import Project, User
from models_ml.relations import values
from ontologies.models import Release


class RelationTypeQuerySet(models.QuerySet["RelationType"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True).order_by("pk")

    def unpaired(self) -> Self:
        """Those that can still become another's inverse."""
        return self.filter(inverse=None, inverts_is_a=False, symmetric=False)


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

    def get_absolute_url(self) -> str:
        return reverse("relations:type", args=[self.project_id, self.pk])

    def iri_in(self, project: Project) -> str:
        return self.iri or f"{project.namespace}relation:{self.key}"


class Method(models.TextChoices):
    DEFAULT = values.DEFAULT, "Termloom’s own"
    BOLT_K = values.BOLT_K, "BOLT-K"


class Setup(models.Model):
    """How a project's relations are predicted. Without a row, it does not use Relations."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")  # Whose ontologies may serve.
    method = models.CharField(max_length=20, choices=Method, default=Method.DEFAULT)
    suggests_source = models.BooleanField(default=True)
    source = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    wanted = models.PositiveBigIntegerField(default=0)  # The last change before a visit.

    def __str__(self) -> str:
        return f"How {self.project} predicts relations"


class TrainingQuerySet(models.QuerySet["Training"]):
    def of(self, project: Project) -> Self:
        """The latest comes first."""
        return self.filter(project=project).select_related("source").order_by("-number")


class Training(models.Model):
    """One run of the model, and how it did. Derived."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    known = models.PositiveBigIntegerField()  # The last change that it knew of.
    method = models.CharField(max_length=20, choices=Method)
    source = models.ForeignKey(Release, models.SET_NULL, null=True, related_name="+")
    is_source_used = models.BooleanField(default=False)
    fault = models.TextField(blank=True)  # Why no encoder was used.
    examples = models.PositiveIntegerField(default=0)
    denials = models.PositiveIntegerField(default=0)
    candidates = models.PositiveIntegerField(default=0)
    # The fields of `Quality`.
    tested = models.PositiveIntegerField(default=0)
    right = models.PositiveIntegerField(default=0)
    stated = models.FloatField(default=0)

    objects = TrainingQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", "number", name="one_training")]

    def __str__(self) -> str:
        return f"Training {self.number}"

    @property
    def tag(self) -> str:
        return f"r{self.number}"

    @property
    def accuracy(self) -> float:
        return self.right / max(self.tested, 1)
