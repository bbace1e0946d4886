"""What verdicts on the Relations screen have ruled out, so that no job asks it again."""

from curation.concepts.models import Group
from curation.relations.network import Network
from curation.relations.queues import EDGE, NOVELTY
from curation.review.models import OPEN
from models_ml.relations.values import Edge


class Memory:
    def __init__(self, network: Network) -> None:
        project = network.project
        # What was said of a group holds for the one that it is merged into.
        heirs = {old.pk: heir for old, heir in Group.objects.successors(project)}
        decided = project.suggestions.exclude(verdict__in=OPEN).order_by("pk")
        answered = [
            network.stored(Edge(heirs.get(head, head), relation, heirs.get(tail, tail)))
            for head, relation, tail in decided.filter(kind=EDGE).values_list(
                "group", "evidence__relation", "other"
            )
        ]
        self.asked = {frozenset((head, tail)) for head, _, tail in answered}
        # A proposal that was answered and does not hold was rejected, corrected or removed later.
        self.denied = [edge for edge in dict.fromkeys(answered) if network.is_open(edge)]
        self.barred = {each for edge in self.denied for each in network.readings(edge)}
        self.clustered: set[frozenset[int]] = set()  # The pairs of possible types that were seen.
        for items in decided.filter(kind=NOVELTY).values_list("items", flat=True):
            ends = [heirs.get(pk, pk) for pk in items]
            self.clustered.update(map(frozenset, zip(ends[::2], ends[1::2], strict=True)))
