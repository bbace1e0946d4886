"""Withdraw the cards whose edge has come to follow from others, and bring them back after."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import F, Q

from curation.concepts.hierarchy import reachable
from curation.projects.models import Project
from curation.relations.models import Training
from curation.relations.network import Network
from curation.relations.queues import EDGE
from curation.review.models import OPEN, Suggestion, Verdict
from models_ml.relations.values import Edge
from ontologies.batches import batches

MOST_NAMED = 2000  # With more groups in question, every card is checked.


def cards_settle(project: Project, *, near: Collection[int] | None) -> None:
    """`near` are the groups whose edges have changed, or None after a change to a type."""
    cards = project.suggestions.filter(kind=EDGE, verdict__in=OPEN)
    if not cards.exists():
        return
    network = Network(project)
    if near is not None and len(groups := _leading_to(network, near)) <= MOST_NAMED:
        cards = cards.filter(Q(group__in=groups) | Q(other__in=groups))
    rows = cards.filter(Q(current=True) | _still_offered(project)).values_list(
        "pk", "current", "group", "evidence__relation", "other"
    )
    wrong = [pk for pk, listed, h, key, t in rows if listed != network.is_open(Edge(h, key, t))]
    for ids in batches(wrong):
        Suggestion.objects.filter(pk__in=ids).update(current=~F("current"))


def _still_offered(project: Project) -> Q:
    """Neither a newer model nor a change to its groups has withdrawn such a card."""
    latest = [each.tag for each in Training.objects.of(project)[:1]]
    is_wanted = Q(model_version__in=latest) | Q(verdict=Verdict.UNSURE)
    return is_wanted & Q(group__revision__lte=F("known"), other__revision__lte=F("known"))


def _leading_to(network: Network, groups: Collection[int]) -> set[int]:
    """Only from these can a chain of edges run through one that has changed."""
    mirrored = {key for key, each in network.types.items() if each.symmetric or each.inverse}
    heads = defaultdict(list)
    for head, relation, tail in network.edges:
        heads[tail].append(head)
        if relation in mirrored:
            heads[head].append(tail)
    return reachable(heads, groups)
