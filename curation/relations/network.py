"""A project's types and edges at one moment. A group is known by its id, and a type by its key."""

from functools import cached_property

from curation.concepts.models import IS_A, Origin, Statement
from curation.projects.models import Project
from curation.relations.models import RelationType
from curation.relations.wording import names_of
from models_ml.relations import values
from models_ml.relations.entailment import Entailments
from models_ml.relations.values import UNRELATED, Edge


class Network:
    def __init__(self, project: Project) -> None:
        self.project = project
        held = list(RelationType.objects.of(project))
        self.names = names_of(held)
        self._turned = {each.key for each in held if each.inverts_is_a}
        keys = {each.pk: each.key for each in held}
        self.types = {IS_A: values.RelationType(IS_A, transitive=True)} | {
            each.key: values.RelationType(
                each.key,
                each.definition,
                keys.get(each.inverse_id or 0, ""),
                each.symmetric,
                each.transitive,
            )
            for each in held
            if not each.inverts_is_a
        }

    @cached_property
    def edges(self) -> set[Edge]:
        rows = Statement.objects.of(self.project).values_list("head", "relation", "tail")
        return set(map(Edge._make, rows))

    @cached_property
    def sentences(self) -> dict[Edge, str]:
        """The edges that someone has read, each with its sentence or an empty one."""
        read = Statement.objects.of(self.project).exclude(origin=Origin.UNREAD)
        rows = read.values_list("head", "relation", "tail", "sentence")
        return {Edge(head, relation, tail): sentence for head, relation, tail, sentence in rows}

    @cached_property
    def entailments(self) -> Entailments:
        return Entailments(self.types.values(), self.edges)

    def add(self, edge: Edge) -> None:
        self.entailments.add(edge)
        self.edges.add(edge)

    def is_symmetric(self, relation: str) -> bool:
        return relation == UNRELATED or (relation in self.types and self.types[relation].symmetric)

    def stored(self, edge: Edge) -> Edge:
        """Return the one form in which an edge is kept."""
        if edge.relation in self._turned:
            return Edge(edge.tail, IS_A, edge.head)
        is_held_turned = self.is_symmetric(edge.relation) and turned(edge) in self.edges
        return turned(edge) if is_held_turned else edge

    def readings(self, edge: Edge) -> set[Edge]:
        """Return an edge, and the same said from its other end."""
        if self.is_symmetric(edge.relation):
            return {edge, turned(edge)}
        inverse = self.types[edge.relation].inverse if edge.relation in self.types else ""
        return {edge, Edge(edge.tail, inverse, edge.head)} if inverse else {edge}

    def between(self, one: int, other: int) -> set[Edge]:
        return {
            edge
            for relation in self.names
            for edge in (Edge(one, relation, other), Edge(other, relation, one))
            if edge in self.edges
        }

    def is_open(self, edge: Edge) -> bool:
        """Say whether an edge is still worth proposing."""
        return (
            edge.relation in self.types
            and edge.head != edge.tail
            and self.edges.isdisjoint(self.readings(edge._replace(relation=UNRELATED)))
            and not self.entailments.follows(edge)
            and not self.entailments.closes_cycle(edge)
        )


def turned(edge: Edge) -> Edge:
    return Edge(edge.tail, edge.relation, edge.head)
