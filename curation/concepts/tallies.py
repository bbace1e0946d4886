"""Keep what is derived from a group's phrases true after every change and undo."""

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


def changed_groups(written: list[str]) -> set[int]:
    return {int(key.partition(":")[2]) for key in written if key.startswith(GROUP_SUBJECTS)}


@receiver(changed)
def refresh_tallies(change: Change, written: list[str], **signal: Any) -> None:
    rows = SourceRow.objects.live().filter(phrase=OuterRef("pk")).values("phrase")
    members = Phrase.objects.filter(group=OuterRef("pk"), live=True)
    lead = Subquery(members.order_by("-count", Length("text"), "pk").values("text")[:1])
    for ids in batches(changed_groups(written)):
        Phrase.objects.filter(group__in=ids).update(count=_total(rows, Sum("count")))
        Group.objects.filter(pk__in=ids).update(
            size=_total(members.values("group"), Count("pk")),
            mentions=_total(members.values("group"), Sum("count")),
            lead=Coalesce(lead, Value(""), output_field=TextField()),
            revision=change.pk,
        )


def _total(grouped: QuerySet[Any, Any], aggregate: Count | Sum) -> Coalesce:
    return Coalesce(Subquery(grouped.annotate(total=aggregate).values("total")), 0)
