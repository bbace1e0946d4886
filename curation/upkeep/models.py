"""How a project's groups are watched."""

from django.db import models

from curation.projects.models import Project
from models_ml.grouping.rule import Rule

POLICY = "policy:"  # The subject of a change to it.


class Policy(models.Model):
    """The project's choice of what is raised. Without a row, the defaults hold."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    threshold = models.FloatField(default=Rule().threshold)
    plain = models.BooleanField(default=Rule().plain)

    def __str__(self) -> str:
        return f"What {self.project} raises"

    @classmethod
    def rule_of(cls, project: Project) -> Rule:
        return Rule(*cls.objects.filter(project=project).values_list(*Rule._fields).first() or ())


class Survey(models.Model):
    """The latest training on all the groups. It is derived: the next one replaces it."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    source = models.TextField(blank=True)  # The encoder. Without one, only spelling counts.
    fault = models.TextField(blank=True)  # Why there is none.
    phrases = models.PositiveIntegerField()
    filed = models.PositiveIntegerField()  # The distinct ones in groups, which it learnt from.
    audit_weights = models.JSONField()
    assign_weights = models.JSONField()
    # The last change that the training knew of, and the last that each kind of card reflects.
    known = models.PositiveBigIntegerField()
    audited = models.PositiveBigIntegerField()
    placed = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"Survey {self.number} of {self.project}"

    @property
    def tag(self) -> str:
        return f"s{self.number}"
