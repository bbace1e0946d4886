"""Withdraw the cards whose edge has come to follow from others, or can no longer be added."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q

from curation.concepts.hierarchy import reachable
from curation.projects.models import Project
from curation.relations.network import Network
from curation.relations.queues import EDGE
from curation.review.models import Suggestion
from models_ml.relations.values import Edge
from ontologies.batches import batches

MOST_NAMED = 2000  # With more groups in question, every card is checked.


def settled_withdraw(project: Project, *, near: Collection[int] | None) -> None:
    """`near` are the groups whose edges have changed, or None after a change to a type."""
    cards, network = project.suggestions.open().filter(kind=EDGE), Network(project)
    if not cards.exists():
        return
    if near is not None and len(groups := _leading_to(network, near)) <= MOST_NAMED:
        cards = cards.filter(Q(group__in=groups) | Q(other__in=groups))
    rows = cards.values_list("pk", "group", "evidence__relation", "other")
    for ids in batches([pk for pk, h, key, t in rows if not network.is_open(Edge(h, key, t))]):
        Suggestion.objects.filter(pk__in=ids).update(current=False)


def _leading_to(network: Network, groups: Collection[int]) -> set[int]:
    """Only from these can a chain of edges run through one that has changed."""
    mirrored = {key for key, each in network.types.items() if each.symmetric or each.inverse}
    heads = defaultdict(list)
    for head, relation, tail in network.edges:
        heads[tail].append(head)
        if relation in mirrored:
            heads[head].append(tail)
    return reachable(heads, groups)
