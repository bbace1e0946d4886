"""A project's documents, and what is found in them."""

from collections.abc import Iterator
from typing import Self

from django.db import models

from curation.concepts.models import Phrase, Source
from curation.history.models import Undoable
from curation.projects.models import Project, User

BETWEEN_SPELLINGS = " | "


def documents_subject(project: Project) -> str:
    return f"documents:{project.pk}"


class Batch(models.Model):
    """Files that were added together."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    is_read = models.BooleanField(default=False)
    repeated = models.PositiveIntegerField(default=0)  # Documents that the project had already.
    skipped_count = models.PositiveIntegerField(default=0)
    skipped = models.JSONField(default=list)  # The first ones, each with its name and reason.

    def __str__(self) -> str:
        return self.name


class DocumentQuerySet(models.QuerySet["Document"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True)


class Document(Undoable):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="documents")
    name = models.TextField()
    digest = models.CharField(max_length=32)
    length = models.PositiveBigIntegerField()

    objects = DocumentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class PassageQuerySet(models.QuerySet["Passage"]):
    def of(self, project: Project) -> Self:
        # With a join, SQLite would go through all of the project's documents for any few passages.
        held = Document.objects.of(project).filter(pk=models.OuterRef("document"))
        return self.filter(models.Exists(held)).order_by("pk")

    def stream(self) -> Iterator["Passage"]:
        """Unlike an open cursor, this lets the caller write while others do."""
        last = 0
        while some := list(self.filter(pk__gt=last).order_by("pk")[:1000]):
            yield from some
            last = some[-1].pk


class Passage(models.Model):
    """A document's text is kept in pieces, so that a snippet never loads a whole book."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    start = models.PositiveBigIntegerField()
    text = models.TextField()

    objects = PassageQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.document}, from {self.start}"


class Sign(models.TextChoices):
    SEED = "seed"
    TICK = "tick"
    CROSS = "cross"


class Mark(Undoable):
    """A person's word on whether a phrase is of the kind that is sought."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="marks")
    sign = models.CharField(max_length=10, choices=Sign)
    key = models.TextField()
    score = models.FloatField(null=True)  # The model's, when it was proposed.
    spellings = models.JSONField()

    def __str__(self) -> str:
        return str(self.spellings[0])


class Harvest(models.Model):
    """Says that a source's phrases came from the documents, so that their counts follow those.

    The last cell of each row holds the phrase's other spellings.
    """

    source = models.OneToOneField(Source, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.source)


class Findings(models.Model):
    """The phrases that are proposed. Derived."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    known = models.PositiveBigIntegerField(default=0)  # The last change that they reflect.
    fault = models.TextField(blank=True)  # Why no encoder was used.
    counted = models.PositiveBigIntegerField(default=0)  # The same for the sightings.
    seeds = models.JSONField(default=dict)  # Each seed's spellings there. Empty if it never occurs.
    held = models.JSONField(default=list)  # The keys of marked phrases that the project has.
    proposals = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Phrases found in {self.project}"

    @property
    def absent(self) -> list[str]:
        return [seed for seed, spellings in self.seeds.items() if not spellings]


class Sighting(models.Model):
    """How often the documents mention one of the project's phrases. Derived."""

    phrase = models.OneToOneField(Phrase, models.CASCADE, related_name="sighting")
    shared = models.PositiveBigIntegerField()  # The same for phrases that are spelt alike.
    mentions = models.PositiveBigIntegerField()
    snippets = models.JSONField()  # Each has a document's id, and the words before, of and after.

    def __str__(self) -> str:
        return f"Mentions of {self.phrase}"
