"""Keep what is derived from a group's phrases true after every change and undo."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum, TextField, Value
from django.db.models.functions import Coalesce, Length
from django.dispatch import receiver

from curation.concepts.models import Group, Phrase, SourceRow
from curation.history.models import Change
from curation.history.recording import changed
from ontologies.batches import batches

# The subjects of changes to a group: its existence, its phrases, and its name and definition.
GROUP_SUBJECTS = ("group:", "members:", "name:")
# An ungrouped phrase has no group whose subject could stand for it.
LOOSE = "loose:"


def subject_ids(keys: Iterable[str], prefixes: str | tuple[str, ...]) -> set[int]:
    return {int(key.rpartition(":")[2]) for key in keys if key.startswith(prefixes)}


@receiver(changed)
def refresh_tallies(change: Change, written: list[str], **signal: Any) -> None:
    for ids in batches(groups := subject_ids(written, GROUP_SUBJECTS)):
        Group.objects.filter(pk__in=ids).update(revision=change.pk)
    retally(groups, subject_ids(written, LOOSE))


def retally(groups: Iterable[int], loose_phrases: Iterable[int]) -> None:
    rows = SourceRow.objects.live().filter(phrase=OuterRef("pk")).values("phrase")
    members = Phrase.objects.filter(group=OuterRef("pk"), live=True)
    lead = Subquery(members.order_by("-count", Length("text"), "pk").values("text")[:1])
    for ids in batches(loose_phrases):
        Phrase.objects.filter(pk__in=ids).update(count=_total(rows, Sum("count")))
    for ids in batches(groups):
        Phrase.objects.filter(group__in=ids).update(count=_total(rows, Sum("count")))
        Group.objects.filter(pk__in=ids).update(
            size=_total(members.values("group"), Count("pk")),
            mentions=_total(members.values("group"), Sum("count")),
            lead=Coalesce(lead, Value(""), output_field=TextField()),
        )


def _total(grouped: QuerySet[Any, Any], aggregate: Count | Sum) -> Coalesce:
    return Coalesce(Subquery(grouped.annotate(total=aggregate).values("total")), 0)
