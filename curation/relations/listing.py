"""List a project's edges and types."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Count, Q

from curation.concepts.models import Group, Origin, Statement, StatementQuerySet
from curation.projects.models import Project
from curation.relations.queues import EDGE

ORIGINS = {
    Origin.BY_HAND.value: "By hand",
    Origin.SUGGESTED.value: "Approved",
    Origin.UNREAD.value: "Accepted unread",
}


class Listed(NamedTuple):
    statement: Statement
    name: str
    origin: str


class Tally(NamedTuple):
    examples: int
    unread: int
    waiting: int


def statements_found(project: Project, *, words: str, group: Group | None) -> StatementQuerySet:
    """The newest comes first."""
    found = Statement.objects.of(project).order_by("-pk").select_related("head", "tail")
    if words:
        groups = Group.objects.of(project).matching(project, words).values("pk")
        found = found.filter(Q(head__in=groups) | Q(tail__in=groups))
    return found.about(group) if group else found


def edges_of(group: Group) -> StatementQuerySet:
    """Its parents and children show in the tree."""
    found = Statement.objects.about(group).beside_hierarchy().edges()
    return found.select_related("head", "tail").order_by("relation", "pk")


def listed(statements: Iterable[Statement], names: Mapping[str, str]) -> list[Listed]:
    return [Listed(each, names.get(each.relation, ""), ORIGINS[each.origin]) for each in statements]


def tallies(project: Project, keys: Iterable[str]) -> dict[str, Tally]:
    held = Statement.objects.of(project).values_list("relation")
    read = Counter(dict(held.exclude(origin=Origin.UNREAD).annotate(Count("pk"))))
    unread = Counter(dict(held.filter(origin=Origin.UNREAD).annotate(Count("pk"))))
    cards = project.suggestions.waiting().filter(kind=EDGE)
    waiting = Counter(cards.values_list("evidence__relation", flat=True))
    return {key: Tally(read[key], unread[key], waiting[key]) for key in keys}
