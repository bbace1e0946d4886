"""Tell which edges already follow from others."""

from collections import defaultdict
from collections.abc import Iterable

from models_ml.relations.values import IS_A, Edge, RelationType


class Entailments:
    """A kind of something has its relations, and is a target wherever its own kinds are."""

    def __init__(self, types: Iterable[RelationType], edges: Iterable[Edge] = ()) -> None:
        self._transitive, self._mirrors = {IS_A}, dict[str, str]()
        for each in types:
            if each.transitive:
                self._transitive.add(each.name)
            if mirror := each.name if each.symmetric else each.inverse:
                self._mirrors |= {each.name: mirror, mirror: each.name}
        self._tails: dict[tuple[int, str], set[int]] = defaultdict(set)
        for edge in edges:
            self.add(edge)

    def add(self, edge: Edge) -> None:
        for head, relation, tail in self.both_ways(edge):
            self._tails[head, relation].add(tail)

    def follows(self, edge: Edge) -> bool:
        return any(self._leads(each) for each in self.both_ways(edge))

    def closes_cycle(self, edge: Edge) -> bool:
        """Say whether the edge would make something a kind of itself."""
        return any(
            relation == IS_A and (head == tail or self._leads(Edge(tail, IS_A, head)))
            for head, relation, tail in self.both_ways(edge)
        )

    def both_ways(self, edge: Edge) -> list[Edge]:
        mirror = self._mirrors.get(edge.relation)
        return [edge, Edge(edge.tail, mirror, edge.head)] if mirror else [edge]

    def _leads(self, edge: Edge) -> bool:
        """Climb the hierarchy, crossing the relation once or, if it is transitive, more often."""
        waiting, seen = [(edge.head, False)], set[tuple[int, bool]]()
        while waiting:
            concept, has_crossed = waiting.pop()
            steps = {(parent, has_crossed) for parent in self._tails.get((concept, IS_A), ())}
            if not has_crossed or edge.relation in self._transitive:
                steps |= {(tail, True) for tail in self._tails.get((concept, edge.relation), ())}
            if (edge.tail, True) in steps:
                return True
            waiting += steps - seen
            seen |= steps
        return False
