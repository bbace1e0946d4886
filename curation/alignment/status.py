"""Where each group stands with a target, and in which order a curator meets them."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Q, Subquery, Sum, Value
from django.db.models.functions import Coalesce, Lower

from curation.alignment.models import Manner, Target, Verdict
from curation.concepts.models import Group, GroupQuerySet
from models_ml.alignment.likeness import LEAST_DOUBT

UNDECIDED, UNREAD = "undecided", "unread"
FILTERS = {
    UNDECIDED: "Undecided",
    Verdict.UNSURE.value: "Unsure",
    Verdict.MATCH.value: "Matched",
    Verdict.NO_TERM.value: "No term",
    UNREAD: "Accepted unread",
    "failed": "Ranking failed",
    "all": "All groups",
}
# Until a group has been compared with the others, it is worth only its own doubt.
_OWN_WORTH = F("mentions") * (1 + LEAST_DOUBT - Coalesce("ranking__confidence", 0.5))
SORTS: dict[str, tuple[str, Any]] = {
    "useful": ("Most useful", Coalesce("ranking__usefulness", _OWN_WORTH).desc()),
    "mentions": ("Most mentioned", F("mentions").desc()),
    "sure": ("Surest first", F("ranking__confidence").desc(nulls_last=True)),
    "doubtful": ("Least sure first", F("ranking__confidence").asc(nulls_last=True)),
    "name": ("By name", Lower("name")),
    "file": ("As in the file", F("number").asc()),
}


def with_status(target: Target) -> Any:
    """Give each group a `status`. Matches, "no term" and "unsure" never stand together."""
    verdicts = target.decisions.filter(group=OuterRef("pk"), live=True)
    first = verdicts.exclude(verdict=Verdict.REJECT).values("verdict")[:1]
    groups = Group.objects.filter(project=target.project_id, live=True)
    return groups.annotate(status=Coalesce(Subquery(first), Value(UNDECIDED)))


def queue(target: Target, *, show: str, sort: str, words: str = "") -> GroupQuerySet:
    current = Q(rankings__target=target, rankings__scope=target.scope)
    groups = with_status(target).alias(ranking=FilteredRelation("rankings", condition=current))
    if show == "failed":
        groups = groups.filter(ranking__failed=True)
    elif show == UNREAD:
        unread = target.decisions.filter(live=True, manner=Manner.BULK)
        groups = groups.filter(pk__in=unread.values("group"))
    elif show != "all":
        groups = groups.filter(status=show)
    found: GroupQuerySet = groups.matching(target.project, words)
    return found.order_by(SORTS[sort][1], "number")


def open_groups(target: Target) -> GroupQuerySet:
    groups: GroupQuerySet = with_status(target).filter(status__in=[UNDECIDED, Verdict.UNSURE])
    return groups


def unranked(target: Target, **wanted: Any) -> GroupQuerySet:
    """Return the groups that lack a current ranking with the wanted fields."""
    current = target.rankings.filter(
        group=OuterRef("pk"), revision=OuterRef("revision"), scope=target.scope, **wanted
    )
    return Group.objects.filter(~Exists(current), project=target.project_id, live=True)


@dataclass(frozen=True)
class Tally:
    """Counts of groups, or of their mentions, by status."""

    match: int = 0
    no_term: int = 0
    unsure: int = 0
    undecided: int = 0

    @property
    def done(self) -> int:
        return self.match + self.no_term

    @property
    def total(self) -> int:
        return self.done + self.unsure + self.undecided


def progress(target: Target) -> tuple[Tally, Tally]:
    """Return the tally of groups and the tally of mentions."""
    rows = list(
        with_status(target).values("status").annotate(groups=Count("pk"), said=Sum("mentions"))
    )
    return (
        Tally(**{row["status"]: row["groups"] for row in rows}),
        Tally(**{row["status"]: row["said"] for row in rows}),
    )
