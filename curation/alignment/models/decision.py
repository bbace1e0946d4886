"""What people decide."""

from typing import Self

from django.db import models

from curation.alignment.models.target import Target
from curation.concepts.models import Group
from curation.history.models import Change, Undoable
from curation.projects.models import User
from ontologies.models import Release


class Verdict(models.TextChoices):
    MATCH = "match"
    REJECT = "reject"
    NO_TERM = "no_term"
    UNSURE = "unsure"


class Manner(models.TextChoices):
    SINGLE = "single"
    BULK = "bulk"  # Accepted unread.
    IMPORTED = "imported"


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self) -> Self:
        return self.filter(live=True, group__live=True)

    def final(self) -> Self:
        """The verdicts that export. One person's decision is enough."""
        return self.standing().exclude(verdict=Verdict.UNSURE)

    def teaching(self) -> Self:
        """What was accepted unread is a model's word, from which a model learns nothing."""
        return self.final().exclude(manner=Manner.BULK)


class Decision(Undoable):
    target = models.ForeignKey(Target, models.CASCADE, related_name="decisions", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="decisions", db_index=False)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    verdict = models.CharField(max_length=10, choices=Verdict)
    kind = models.CharField(max_length=10, blank=True)  # A MatchKind, if there is a term.
    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    term = models.TextField(blank=True)
    term_label = models.TextField(blank=True)
    manner = models.CharField(max_length=10, choices=Manner, default=Manner.SINGLE)
    # The candidates that were on screen, as pairs of term and confidence, and who ranked them.
    shown = models.JSONField(default=list)
    model_version = models.CharField(max_length=80, blank=True)
    rank = models.PositiveSmallIntegerField(null=True)  # Null if the term was not among them.
    confidence = models.FloatField(null=True)
    # What an imported file said of its own origin.
    author = models.TextField(blank=True)
    decided_on = models.DateField(null=True)

    objects = DecisionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["group", "target"]),
            models.Index(fields=["target", "term"]),
        ]

    def __str__(self) -> str:
        if self.verdict == Verdict.MATCH:
            manner = "" if self.kind == "exact" else f" ({KIND_WORDS[self.kind].lower()})"
            return f"Matched {self.group.quoted} to {self.term_label}{manner}"
        if self.verdict == Verdict.REJECT:
            return f"Rejected {self.term_label} for {self.group.quoted}"
        if self.verdict == Verdict.NO_TERM:
            return f"Found no term for {self.group.quoted}"
        return f"Marked {self.group.quoted} as unsure"

    @property
    def by(self) -> str:
        return self.author if self.manner == Manner.IMPORTED else self.actor.username

    @property
    def meaning(self) -> str:
        name = self.group.hint or self.group.name
        return KIND_SENTENCES[self.kind].format(term=self.term_label, group=name)


class BulkAccept(models.Model):
    """Sure matches that wait for their sample to be checked. Afterwards, the record of it."""

    target = models.ForeignKey(Target, models.CASCADE, related_name="bulks")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    threshold = models.FloatField()
    # Each maps a group's id to its revision, its first term and that term's confidence.
    sample = models.JSONField()
    rest = models.JSONField()
    change = models.OneToOneField(Change, models.CASCADE, null=True, related_name="+")
    sample_errors = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Matches that are at least {self.threshold:.0%} sure"


KIND_WORDS = {
    "exact": "Same",
    "close": "Close",
    "broad": "Broader",
    "narrow": "Narrower",
    "related": "Related",
}
KIND_SENTENCES = {
    "exact": "{term} is the same as {group}",
    "close": "{term} is close to {group}",
    "broad": "{term} is broader than {group}",
    "narrow": "{term} is narrower than {group}",
    "related": "{term} is related to {group}",
}
