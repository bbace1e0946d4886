"""Which suggestions a queue lists, in which order, and how they have fared."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Avg, Count, Q

from curation.projects.models import Project
from curation.review.kinds import Kind, kinds
from curation.review.models import SuggestionQuerySet, Verdict
from curation.review.screens import REVIEW, Screen

SURE = 0.9
FILTERS = {
    "waiting": ("Waiting", Q(verdict=Verdict.NONE, proposed=True)),
    "sure": (
        "Sure",
        Q(verdict=Verdict.NONE, proposed=True, confidence__gte=SURE, has_warning=False),
    ),
    "doubtful": ("Doubtful", Q(verdict=Verdict.NONE, proposed=False)),
    "unsure": ("Marked unsure", Q(verdict=Verdict.UNSURE)),
}
SORTS = {
    "sure": ("Surest first", "-confidence"),
    "doubtful": ("Least sure first", "confidence"),
    "mentions": ("Most mentioned", "-mentions"),
}


def listed(
    project: Project, kind: Kind, *, show: str, sort: str = "sure", words: str = ""
) -> SuggestionQuerySet:
    found = project.suggestions.filter(FILTERS[show][1], kind=kind.key, current=True)
    if words:
        named = Q(group__name__icontains=words) | Q(other__name__icontains=words)
        found = found.filter(Q(summary__icontains=words) | named)
    return found.order_by(SORTS[sort][1], "pk")


def waiting_counts(project: Project, screen: Screen = REVIEW) -> Counter[str]:
    waiting = project.suggestions.waiting().filter(kind__in=[kind.key for kind in kinds(screen)])
    return Counter(dict(waiting.values_list("kind").annotate(Count("pk"))))


class Record(NamedTuple):
    """A queue's verdicts. Those given in bulk count toward neither rate nor confidence."""

    kind: Kind
    as_proposed: int
    edited: int
    rejected: int
    in_bulk: int
    stated: float  # The mean confidence of those that were read.

    @property
    def read(self) -> int:
        return self.as_proposed + self.edited + self.rejected

    @property
    def rate(self) -> float:
        return (self.as_proposed + self.edited) / max(self.read, 1)


def records(project: Project, screen: Screen = REVIEW) -> list[Record]:
    read, accepted = Q(in_bulk=False), Q(verdict=Verdict.ACCEPTED)
    decided = project.suggestions.filter(verdict__in=[Verdict.ACCEPTED, Verdict.REJECTED])
    rows = decided.values_list("kind").annotate(
        plain=Count("pk", filter=read & accepted & Q(edited=False)),
        changed=Count("pk", filter=read & accepted & Q(edited=True)),
        refused=Count("pk", filter=read & ~accepted),
        unread=Count("pk", filter=~read),
        stated=Avg("confidence", filter=read, default=0),
    )
    figures = {key: rest for key, *rest in rows}
    return [Record(kind, *figures.get(kind.key, [0] * 5)) for kind in kinds(screen)]
