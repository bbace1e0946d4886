"""What models propose, and what people say to it."""

import hashlib
from typing import Self

from django.db import models

from curation.concepts.models import Group
from curation.projects.models import Project, User


class Verdict(models.TextChoices):
    NONE = ""
    UNSURE = "unsure"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


OPEN = (Verdict.NONE, Verdict.UNSURE)


class SuggestionQuerySet(models.QuerySet["Suggestion"]):
    def open(self) -> Self:
        return self.filter(current=True, verdict__in=OPEN)

    def waiting(self) -> Self:
        return self.filter(current=True, verdict=Verdict.NONE, proposed=True)

    def read(self) -> Self:
        """Those that a person accepted or rejected one by one. Only they teach."""
        return self.exclude(verdict__in=OPEN).filter(in_bulk=False)


class Suggestion(models.Model):
    """Jobs write the proposal and people the verdict. Neither touches the other's part."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="suggestions", db_index=False)
    kind = models.CharField(max_length=20)
    fingerprint = models.CharField(max_length=32)  # The same proposal is the same row.
    # The proposal. A change to either group withdraws it, until a job finds it again.
    current = models.BooleanField(default=True)
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    other = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    score = models.FloatField()  # The model's own probability.
    confidence = models.FloatField(default=0)  # The score, corrected by earlier verdicts.
    proposed = models.BooleanField(default=False)  # The others are listed as doubtful.
    has_warning = models.BooleanField(default=False)
    mentions = models.PositiveBigIntegerField(default=0)
    model_version = models.CharField(max_length=80, blank=True)
    known = models.PositiveBigIntegerField(default=0)  # The last change that the model knew of.
    # The verdict.
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    in_bulk = models.BooleanField(default=False)
    edited = models.BooleanField(default=False)  # Accepted, but not as proposed.
    in_history = models.BooleanField(default=False)  # A change names it, so the row must stay.
    # Last, since they are long and counts leave them out.
    summary = models.TextField()
    items = models.JSONField(default=list)  # The ids of the phrases, or groups, that it would move.
    outcome = models.JSONField(default=dict)
    evidence = models.JSONField(default=dict)
    terms = models.JSONField(default=dict)  # Candidates, which another job adds.

    objects = SuggestionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", "fingerprint", name="one_suggestion")]
        indexes = [
            models.Index(
                fields=["project", "verdict", "current", "proposed", "kind", "-confidence"],
                name="suggestions_in_order",
            )
        ]

    def __str__(self) -> str:
        return self.summary

    @property
    def subject(self) -> str:
        return f"suggestion:{self.pk}"


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
