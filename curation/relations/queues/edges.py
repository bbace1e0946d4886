"""Proposed edges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from curation.concepts.models import Group, Origin
from curation.history.recording import Recorder
from curation.relations.edges import TYPE_GONE, edge_fault, edges_write
from curation.relations.graph import Graph, neighbourhood
from curation.relations.network import Network, turned
from curation.relations.passages import Passage, passages_shown
from curation.relations.queues import EDGE, SCREEN, notices
from curation.relations.wording import said
from curation.review.cards import Box, Card, Option, group_boxes
from curation.review.kinds import Answer, Kind, Outcome, register
from curation.review.models import Suggestion
from models_ml.relations.values import UNRELATED, Edge
from ontologies.batches import batches
from ontologies.errors import InputError

CONTENDER = 0.15  # A less probable alternative leaves its type in its usual place and direction.


class Claim(NamedTuple):
    """What one option says."""

    head: Group
    name: str
    tail: Group
    is_turned: bool
    is_symmetric: bool


@dataclass(kw_only=True)
class EdgeCard(Card):
    claims: list[Claim]
    passages: list[Passage]
    graph: Graph
    template: str = "relations/_edge_card.html"


def _edge(suggestion: Suggestion) -> Edge:
    return Edge(suggestion.group_id or 0, suggestion.evidence["relation"], suggestion.other_id or 0)


def _value(edge: Edge) -> str:
    return " ".join(map(str, edge))


def _holding(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    if not suggestions:
        return []
    network, gone = Network(suggestions[0].project), set[int | None]()
    for ids in batches({pk or 0 for each in suggestions for pk in (each.group_id, each.other_id)}):
        gone.update(Group.objects.filter(pk__in=ids, live=False).values_list("pk", flat=True))
    return [
        each
        for each in suggestions
        if gone.isdisjoint([each.group_id, each.other_id]) and network.is_open(_edge(each))
    ]


def _card(suggestion: Suggestion) -> Card:
    proposal, evidence = _edge(suggestion), suggestion.evidence
    network = Network(suggestion.project)
    groups = Group.objects.in_bulk([proposal.head, proposal.tail])
    shares = {proposal: suggestion.confidence}
    # The alternatives get no more than the corrected confidence leaves.
    shares |= {Edge(*edge): min(p, 1 - suggestion.confidence) for *edge, p in evidence["others"]}
    options, claims = [], []
    contenders = [edge for edge, share in shares.items() if share >= CONTENDER]
    for both in _choices(network, [proposal, *contenders]):
        for edge in both:
            head, name, tail = groups[edge.head], network.names[edge.relation], groups[edge.tail]
            claims.append(Claim(head, name, tail, edge.head != proposal.head, len(both) == 1))
            options.append(
                Option(
                    _value(edge),
                    name,
                    "the other way round" * (edge.head != proposal.head and len(both) > 1),
                    shares.get(edge),
                    _warning(network, edge),
                    pair=edge.relation * (len(both) > 1),
                    is_hidden=edge != both[0],
                )
            )
    ends = groups[proposal.head], groups[proposal.tail]
    return EdgeCard(
        question=suggestion.summary,
        before=_meanings(ends, evidence["passages"]),
        why=evidence["reasons"],
        options=options,
        options_title="Relation type",
        claims=claims,
        passages=list(filter(None, passages_shown(suggestion.project, evidence["passages"]))),
        graph=neighbourhood(*ends, network),
    )


def _meanings(groups: Sequence[Group], passages: Sequence[dict[str, Any]]) -> list[Box]:
    """Leave out a group whose definition is among the passages already."""
    quoted, boxes = " ".join(passage["text"] for passage in passages), group_boxes(groups)
    return [
        replace(boxes[group.pk], note=group.definition)
        for group in groups
        if (group.definition not in quoted if group.definition else group.size > 1)
    ]


def _choices(network: Network, likeliest: Sequence[Edge]) -> list[list[Edge]]:
    """List every type in both directions. The others follow the likeliest, and run as it does."""
    firsts: dict[str, Edge] = {}
    for edge in [*likeliest, *(likeliest[0]._replace(relation=key) for key in network.types)]:
        if edge.relation in network.types:
            firsts.setdefault(edge.relation, edge)
    return [[e] if network.is_symmetric(key) else [e, turned(e)] for key, e in firsts.items()]


def _warning(network: Network, edge: Edge) -> str:
    if network.entailments.closes_cycle(edge):
        return "Would close a cycle"
    return "Follows from your edges" if network.entailments.follows(edge) else ""


def _accept(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    proposal, network = _edge(suggestion), Network(suggestion.project)
    typed = [proposal._replace(relation=key) for key in network.types]
    choices = {_value(edge): edge for edge in [*typed, *map(turned, typed)]}
    if (chosen := choices.get(answer.option or _value(proposal))) is None:
        raise InputError(TYPE_GONE)
    if network.stored(chosen) not in network.edges:
        edges_write(record, {chosen: ""}, answer.origin)
    return _outcome("Accepted", network, chosen)._replace(
        edited=chosen not in network.readings(proposal)
    )


def _reject(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    edge, network = _edge(suggestion), Network(suggestion.project)
    if answer.option != UNRELATED:
        return _outcome("Rejected", network, edge)
    edge = edge._replace(relation=UNRELATED)
    if edge_fault(network, edge):  # They have another edge, so only this one is rejected.
        return _outcome("Rejected", network, _edge(suggestion))
    edges_write(record, {edge: ""}, Origin.SUGGESTED)
    return _outcome("Noted", network, edge)


def _outcome(verb: str, network: Network, edge: Edge) -> Outcome:
    groups = Group.objects.in_bulk([edge.head, edge.tail])
    words = said(groups[edge.head], network.names[edge.relation], groups[edge.tail])
    return Outcome(f"{verb} that {words}", groups[edge.head].get_absolute_url())


def _accept_all(record: Recorder, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    network, accepted = Network(record.change.project), []
    for suggestion in suggestions:
        if network.is_open(edge := _edge(suggestion)):  # An earlier one may rule it out.
            network.add(edge)
            accepted.append(suggestion)
    edges_write(record, {_edge(each): "" for each in accepted}, Origin.UNREAD)
    return accepted


EDGES_QUEUE = register(
    Kind(
        key=EDGE,
        label="Proposed edges",
        place=10,
        screen=SCREEN,
        about="Termloom proposes edges between your groups, from their names, their definitions "
        "and your documents. It needs one to five examples of each relation type.",
        rejection="",
        card=_card,
        accept=_accept,
        reject=_reject,
        holding=_holding,
        accept_all=_accept_all,
        notice=notices.for_relations,
        outlasts_model=True,
        is_summary_whole=True,
    )
)
