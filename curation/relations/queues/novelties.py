"""Possible new relation types."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse

from curation.concepts.models import Group, Origin
from curation.history.recording import Recorder
from curation.history.wording import counted
from curation.relations.edges import TYPE_GONE, edges_write
from curation.relations.network import Network, turned
from curation.relations.passages import Passage, passages_shown
from curation.relations.queues import NOVELTY, SCREEN, notices
from curation.relations.types import Meaning, keys_by_spelling, type_add
from curation.review.cards import Card, Option
from curation.review.kinds import Answer, Kind, Outcome, register
from curation.review.models import Suggestion
from models_ml.relations.names import relation_key
from models_ml.relations.values import Edge
from ontologies.errors import InputError
from ontologies.formats.relation_tables import MAX_NAME

NEW, TURNED = "new", "turned"  # An option's value is a type's key or the first, then the second.


class Row(NamedTuple):
    tick: int  # Its place in the cluster, from 1.
    head: Group
    tail: Group
    passage: Passage | None = None


@dataclass(kw_only=True)
class NoveltyCard(Card):
    name: str
    rows: list[Row]
    template: str = "relations/_novelty_card.html"


def _rows(suggestion: Suggestion, network: Network) -> list[Row]:
    """Leave out the pairs that have got an edge meanwhile, or lost a group."""
    items = suggestion.items
    groups = Group.objects.filter(live=True).in_bulk(items)
    return [
        Row(tick, groups[head], groups[tail])
        for tick, (head, tail) in enumerate(zip(items[::2], items[1::2], strict=True), 1)
        if head in groups and tail in groups and not network.between(head, tail)
    ]


def _holding(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    network = Network(suggestions[0].project) if suggestions else None
    return [each for each in suggestions if network and _rows(each, network)]


def _card(suggestion: Suggestion) -> Card:
    network, evidence = Network(suggestion.project), suggestion.evidence
    passages = passages_shown(suggestion.project, evidence["passages"])
    options = []
    for key in [NEW, *network.types]:
        label, pair = network.names.get(key, "A new type"), key * (not network.is_symmetric(key))
        options.append(Option(key, label, pair=pair))
        if pair:
            detail = "the other way round"
            options.append(Option(f"{key} {TURNED}", label, detail, pair=pair, is_hidden=True))
    return NoveltyCard(
        question="These pairs fit none of your types, and are alike. What relates them?",
        before=[],
        why=[],
        options=options,
        options_title="Make them examples of",
        name=evidence["name"],
        rows=[r._replace(passage=passages[r.tick - 1]) for r in _rows(suggestion, network)],
    )


def _accept(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    project, (key, _, direction) = suggestion.project, (answer.option or NEW).partition(" ")
    rows = {row.tick: row for row in _rows(suggestion, Network(project))}
    ticks, name = answer.ticked(list(rows)), answer.name or suggestion.evidence["name"]
    if len(name) > MAX_NAME:
        raise InputError(f"A relation type’s name has at most {MAX_NAME} characters.")
    key = keys_by_spelling(project).get(relation_key(name), NEW) if key == NEW else key
    if is_new := key == NEW:
        key = type_add(record, Meaning(name=name)).key
    if key not in (network := Network(project)).names:
        raise InputError(TYPE_GONE)
    edges = [Edge(rows[tick].head.pk, key, rows[tick].tail.pk) for tick in ticks]
    stored = {network.stored(turned(edge) if direction else edge): "" for edge in edges}
    edges_write(record, stored, Origin.SUGGESTED)
    what, name = counted(len(stored), "example"), network.names[key]
    summary = (
        f"Created the relation type “{name}” with {what}" if is_new else f"Added {what} of “{name}”"
    )
    edited = not is_new or bool(direction) or len(ticks) < len(rows)
    return Outcome(summary, f"{reverse('relations:edges', args=[project.pk])}?type={key}", edited)


NOVELTIES_QUEUE = register(
    Kind(
        key=NOVELTY,
        label="New types",
        place=20,
        screen=SCREEN,
        about="Pairs that seem related, but fit none of your types, are gathered here to be named.",
        rejection="Not a type",
        card=_card,
        accept=_accept,
        holding=_holding,
        notice=notices.for_relations,
        outlasts_model=True,
    )
)
