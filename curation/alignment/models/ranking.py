"""The models that rank, and what they propose. Both are derived: a job may replace them."""

from pathlib import PurePath
from typing import Self

from django.db import models

from curation.alignment.models.target import Target
from curation.concepts.models import Group
from models_ml.alignment.classic import METHODS

BY_SPELLING = "spelling"  # Stands for a version until the first model is ready.


class Standing(models.TextChoices):
    IN_USE = "in_use", "In use"
    REPLACED = "replaced"
    DECLINED = "declined", "Did worse"
    ROLLED_BACK = "rolled_back", "Rolled back"


class VersionQuerySet(models.QuerySet["ModelVersion"]):
    def suiting(self, target: Target) -> Self:
        usable = self.filter(target=target, setup=target.setup, has_files=True)
        # These two are long, and every search and decision asks which version is in use.
        return usable.defer("crowd", "lessons").order_by("-number")

    def in_use(self, target: Target) -> "ModelVersion | None":
        return self.suiting(target).filter(standing=Standing.IN_USE).first()

    def previous(self, target: Target) -> "ModelVersion | None":
        """One with another encoder was replaced for the texts' language, and would be again."""
        replaced, in_use = (
            self.suiting(target).filter(standing=Standing.REPLACED),
            self.in_use(target),
        )
        return replaced.filter(source=in_use.source).first() if in_use else None


class ModelVersion(models.Model):
    target = models.ForeignKey(Target, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    setup = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    standing = models.CharField(max_length=12, choices=Standing)
    has_files = models.BooleanField(default=True)
    # What it is.
    method = models.CharField(max_length=40, blank=True)
    source = models.TextField(blank=True)  # The encoder, or the one that it was tuned from.
    tuned = models.CharField(max_length=40, blank=True)  # A folder of the cache.
    weights = models.JSONField(null=True)
    lessons = models.JSONField(default=list)  # One of the paper's methods is fitted from these.
    decisions = models.PositiveIntegerField(default=0)  # Groups decided when it was trained.
    note = models.TextField(blank=True)  # How it did against the one before.
    # What it knows of the project's groups as a whole, and how many they were.
    crowd = models.JSONField(null=True)
    surveyed = models.PositiveIntegerField(default=0)
    ranks_from = models.PositiveBigIntegerField(default=0)  # Rankings must know of this change.

    objects = VersionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("target", "number", name="one_version_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def tag(self) -> str:
        """How rankings and decisions name it."""
        return f"v{self.number}"

    @property
    def description(self) -> str:
        return METHODS.get(self.method) or PurePath(self.source).name + ", tuned" * bool(self.tuned)


class Ranking(models.Model):
    """A group's candidates."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="rankings", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="rankings")
    revision = models.PositiveBigIntegerField()  # The group's, when it was ranked.
    scope = models.TextField()
    version = models.CharField(max_length=80)
    known = models.PositiveBigIntegerField()  # The id of the last change that the ranker knew of.
    failed = models.BooleanField(default=False)
    # Of the first candidate.
    term = models.TextField(blank=True)
    confidence = models.FloatField(null=True)
    has_warning = models.BooleanField(default=False)
    usefulness = models.FloatField(null=True)
    digest = models.CharField(max_length=32, blank=True)  # Of the phrases that were ranked.
    # If they have changed since a match: that decision's id, and the digest and first term then.
    baseline = models.JSONField(default=list)
    vector = models.BinaryField(default=b"")  # The phrases' mean, to find similar groups by.
    candidates = models.JSONField(default=list)  # Last, since it is long and lists leave it out.

    class Meta:
        constraints = [models.UniqueConstraint("target", "group", name="one_ranking")]

    def __str__(self) -> str:
        return f"Candidates for {self.group}"

    @property
    def is_by_spelling(self) -> bool:
        return self.version == BY_SPELLING
