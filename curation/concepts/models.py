"""The curator's own concepts: groups of phrases, and the files that they came from."""

import re
from typing import Self

from django.db import models
from django.db.models.functions import RowNumber
from django.urls import reverse

from curation.history.models import Undoable
from curation.projects.models import Project, User
from models_ml.relations import values
from models_ml.text.normalise import normalise

IS_A, UNRELATED = values.IS_A, values.UNRELATED
UNGROUPED = "none"  # Stands for a group in a URL.
MAX_SEARCH_WORDS = 10
NUMBERED = re.compile(r"(?=.*\d)\S+|\S+ \d+")


class GroupQuerySet(models.QuerySet["Group"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True)

    def matching(self, project: Project, words: str) -> Self:
        """Keep the groups whose name, or one of whose phrases, holds the words."""
        if not (words := words.strip()):
            return self
        holders = Phrase.objects.of(project).matching(words).values("group")
        return self.filter(models.Q(name__icontains=words) | models.Q(pk__in=holders))

    def by_mentions(self) -> Self:
        return self.order_by("-mentions", "number")

    def successors(self, project: Project) -> list[tuple["Group", int]]:
        """Pair each merged group with the id of the group that it has become part of."""
        merged = {g.pk: g for g in self.filter(project=project, merged_into__isnull=False)}
        pairs: list[tuple[Group, int]] = []
        for group in merged.values():
            heir = group.pk
            while heir in merged:
                heir = merged[heir].merged_into_id or 0
            pairs.append((group, heir))
        return pairs


class Group(Undoable):
    project = models.ForeignKey(Project, models.CASCADE, related_name="groups", db_index=False)
    number = models.PositiveIntegerField()  # Its id in exports, never given to another group.
    name = models.TextField()
    definition = models.TextField(blank=True)
    code = models.TextField(blank=True)
    iri = models.TextField(blank=True)  # Set when another tool gave it its id.
    source_key = models.TextField(blank=True)  # How a later file finds it, even if renamed.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="absorbed")
    # The rest follows from the phrases; see tallies.py.
    size = models.PositiveIntegerField(default=0)
    mentions = models.PositiveBigIntegerField(default=0)
    lead = models.TextField(blank=True)  # The most mentioned phrase, else the shortest.
    revision = models.PositiveBigIntegerField(default=0)

    objects = GroupQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("project", "number", name="one_group_number")]
        indexes = [models.Index(fields=["project", "-mentions", "number"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse('concepts:groups', args=[self.project_id])}?group={self.pk}"

    @staticmethod
    def id_for(number: int) -> str:
        return f"{number:07}"

    @staticmethod
    def hint_for(name: str, lead: str) -> str:
        """Return the lead phrase, if the name is a mere number such as `c17` or `Cluster 17`."""
        return lead if lead != name and NUMBERED.fullmatch(name) else ""

    @classmethod
    def title_for(cls, name: str, lead: str) -> str:
        return f"{name} ({lead})" if cls.hint_for(name, lead) else name

    @property
    def title(self) -> str:
        return self.title_for(self.name, self.lead)

    @property
    def hint(self) -> str:
        return self.hint_for(self.name, self.lead)

    @property
    def quoted(self) -> str:
        return f"“{self.name}” ({self.hint})" if self.hint else f"“{self.name}”"

    def iri_in(self, project: Project) -> str:
        return self.iri or f"{project.namespace}group:{self.id_for(self.number)}"


class PhraseQuerySet(models.QuerySet["Phrase"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True)

    def matching(self, words: str) -> Self:
        found = self
        for word in normalise(words).split()[:MAX_SEARCH_WORDS]:
            found = found.filter(folded__contains=word)
        if words.strip() and found is self:  # Only punctuation, which folding drops.
            return self.filter(text__contains=words.strip())
        return found

    def by_mentions(self) -> Self:
        return self.order_by("-count", "pk")


class Phrase(Undoable):
    """One without a group waits on the Review screen."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="phrases")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="phrases")
    text = models.TextField()
    code = models.TextField(blank=True)
    source_group = models.TextField(blank=True)  # The group cell of the file that brought it.
    folded = models.TextField()  # The text and code, as searches compare them.
    count = models.PositiveBigIntegerField(default=0)  # The sum over its source rows.

    objects = PhraseQuerySet.as_manager()

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        groups = reverse("concepts:groups", args=[self.project_id])
        return f"{groups}?group={self.group_id or UNGROUPED}"


class StatementQuerySet(models.QuerySet["Statement"]):
    def of(self, project: Project) -> Self:
        return self.filter(project=project, live=True)

    def hierarchy(self, project: Project) -> Self:
        return self.of(project).filter(relation=IS_A)

    def about(self, group: Group) -> Self:
        return self.filter(models.Q(head=group) | models.Q(tail=group), live=True)

    def beside_hierarchy(self) -> Self:
        return self.exclude(relation=IS_A)

    def edges(self) -> Self:
        """“Not related” is a statement, but no edge."""
        return self.exclude(relation=UNRELATED)


class Origin(models.TextChoices):
    BY_HAND = "by_hand"
    SUGGESTED = "suggested"
    UNREAD = "unread"  # Suggested, and accepted in bulk.


class Statement(Undoable):
    """A relation between two groups. In the hierarchy, the head is a kind of the tail."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="statements")
    head = models.ForeignKey(Group, models.CASCADE, related_name="statements_as_head")
    relation = models.CharField(max_length=80, default=IS_A)
    tail = models.ForeignKey(Group, models.CASCADE, related_name="statements_as_tail")
    origin = models.CharField(max_length=20, choices=Origin)
    sentence = models.TextField(blank=True)  # Given with it, as an example of the wording.
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = StatementQuerySet.as_manager()

    def __str__(self) -> str:
        wording = "is a kind of" if self.relation == IS_A else "has an edge to"
        return f"{self.head.quoted} {wording} {self.tail.quoted}"

    def copy(self, **changes: object) -> "Statement":
        """Return an unsaved one, of the same person and origin."""
        kept = ("head_id", "relation", "tail_id", "origin", "sentence", "actor_id")
        return Statement(**{name: getattr(self, name) for name in kept} | changes)

    def handed_on(self, old: Group, new: Group) -> "Statement":
        ends = ("head_id", "tail_id")
        return self.copy(**{end: new.pk for end in ends if getattr(self, end) == old.pk})


class Source(Undoable):
    """An imported table."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.TextField()
    header = models.JSONField()
    columns = models.JSONField()  # The position of the phrase, group, code and count columns.

    def __str__(self) -> str:
        return self.name


class SourceRowQuerySet(models.QuerySet["SourceRow"]):
    def live(self) -> Self:
        return self.filter(source__live=True)

    def first_of_each_phrase(self, limit: int) -> Self:
        place = models.Window(RowNumber(), partition_by="phrase", order_by="pk")
        return self.alias(place=place).filter(place__lte=limit).order_by("pk")


class SourceRow(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="rows")
    phrase = models.ForeignKey(Phrase, models.CASCADE, related_name="rows")
    line = models.PositiveIntegerField()
    count = models.PositiveIntegerField()
    cells = models.JSONField()

    objects = SourceRowQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}"
