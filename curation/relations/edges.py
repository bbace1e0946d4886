"""Add and remove edges. Those that a person gives are also the model's examples."""

from collections.abc import Mapping

from curation.concepts.models import Group, Origin, Statement, StatementQuerySet
from curation.concepts.statements import statements_add, statements_drop
from curation.history.models import Change
from curation.history.recording import Recorder, change_kind, change_record
from curation.projects.models import User
from curation.relations.network import Network
from curation.relations.wording import relation_names, said
from models_ml.relations.values import UNRELATED, Edge
from ontologies.errors import InputError

RELATIONS = change_kind("relations", "Relation types and edges")
TYPE_GONE = "This relation type has been removed meanwhile."


def edge_add(*, head: Group, relation: str, tail: Group, sentence: str, actor: User) -> Change:
    """Giving an edge again adds its sentence, or vouches for one that was accepted unread."""
    with change_record(project=head.project, actor=actor, kind=RELATIONS) as record:
        network = Network(head.project)
        edge = network.stored(Edge(head.pk, relation, tail.pk))
        if fault := edge_fault(network, edge):
            raise InputError(fault)
        words = said(head, network.names[relation], tail)
        if edge in network.sentences and sentence in ("", network.sentences[edge]):
            raise InputError(f"You have this already: {words}.")
        edges_give(record, network, {edge: sentence})
        record.describe(f"Added that {words}", link=head.get_absolute_url())
    return record.change


def edge_remove(*, statement: Statement, actor: User) -> Change:
    project, head = statement.project, statement.head
    with change_record(project=project, actor=actor, kind=RELATIONS) as record:
        if not statements_drop(record, Statement.objects.of(project).filter(pk=statement.pk)):
            raise InputError("This edge has been removed already.")
        words = said(head, relation_names(project)[statement.relation], statement.tail)
        record.describe(f"Removed that {words}", link=head.get_absolute_url())
    return record.change


def edge_fault(network: Network, edge: Edge) -> str:
    """Say why an edge cannot be added. The hierarchy itself refuses cycles."""
    if edge.relation not in network.names:
        return TYPE_GONE
    if edge.head == edge.tail:
        return "An edge needs two different groups."
    if edge.relation == UNRELATED:
        for other in network.between(edge.head, edge.tail) - network.readings(edge):
            return f"These two have an edge, “{network.names[other.relation]}”. Remove it first."
    return ""


def edges_give(record: Recorder, network: Network, edges: Mapping[Edge, str]) -> None:
    """Write a person's own edges, in place of any that say the same."""
    for edge in edges.keys() & network.edges:
        statements_drop(record, rows_of(edge))
    edges_write(record, edges, Origin.BY_HAND)


def edges_write(record: Recorder, edges: Mapping[Edge, str], origin: Origin) -> None:
    """Take edges in their stored form, each with its sentence."""
    statements = [
        Statement(head_id=head, relation=relation, tail_id=tail, origin=origin, sentence=sentence)
        for (head, relation, tail), sentence in edges.items()
    ]
    statements_add(record, statements)


def rows_of(edge: Edge) -> StatementQuerySet:
    return Statement.objects.filter(live=True, **edge._asdict())
