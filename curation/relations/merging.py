"""What becomes of a group's edges when it is merged into another."""

from collections.abc import Iterator
from typing import NamedTuple

from curation.concepts.models import Group, Origin, Statement
from curation.concepts.reshaping import BELONGINGS, Belongings, Consequence
from curation.concepts.statements import statements_add, statements_drop
from curation.history.recording import Recorder
from curation.history.wording import counted
from curation.relations.edges import rows_of
from curation.relations.network import Network
from curation.relations.wording import relation_names, said
from models_ml.relations.values import UNRELATED, Edge

LISTED = 30


class Fate(NamedTuple):
    old: Statement
    new: Statement | None
    words: str
    is_loss: bool = False
    twin: Edge | None = None  # The kept group's, which says the same.


def _fates(kept: Group, merged: Group) -> Iterator[Fate]:
    network = Network(kept.project)
    own = Statement.objects.about(merged).beside_hierarchy().select_related("head", "tail")
    for old in own.order_by("pk"):
        new = old.handed_on(merged, kept)
        edge = Edge(new.head_id, new.relation, new.tail_id)
        others = network.between(edge.head, edge.tail)
        if edge.head == edge.tail:
            words = "is dropped, since the two become one"
            yield Fate(old, None, words, is_loss=edge.relation != UNRELATED)
        elif twins := others & network.readings(edge):
            yield Fate(old, None, "stays: both have it", twin=min(twins))
        elif others and UNRELATED in {edge.relation, *(each.relation for each in others)}:
            yield Fate(old, None, f"is dropped: you said otherwise of {kept.quoted}", is_loss=True)
        else:
            network.edges.add(edge)
            yield Fate(old, new, f"carries over to {kept.quoted}")


def _foresee(kept: Group, merged: Group) -> list[Consequence]:
    fates = sorted(_fates(kept, merged), key=lambda fate: not fate.is_loss)
    names = relation_names(kept.project)
    found = [
        Consequence(f"The edge {said(old.head, names[old.relation], old.tail)} {words}.", is_loss)
        for old, _, words, is_loss, _ in fates[:LISTED]
    ]
    if rest := fates[LISTED:]:
        lost = sum(fate.is_loss for fate in rest)
        words = f"Of {counted(len(rest), 'more edge')}, {lost or 'none'} will be dropped."
        found.append(Consequence(words, bool(lost)))
    return found


def _carry(record: Recorder, kept: Group, merged: Group) -> None:
    fates = list(_fates(kept, merged))
    statements_drop(record, Statement.objects.about(merged).beside_hierarchy())
    statements_add(record, [fate.new for fate in fates if fate.new])
    for fate in fates:
        if fate.twin and fate.old.origin != Origin.UNREAD:
            _vouch(record, fate.twin, fate.old)


def _vouch(record: Recorder, twin: Edge, old: Statement) -> None:
    """An edge that someone has read, and its sentence, are not lost to a poorer twin."""
    held = rows_of(twin)[0]
    if held.origin == Origin.UNREAD or (old.sentence and not held.sentence):
        statements_drop(record, rows_of(twin))
        statements_add(record, [held.copy(origin=old.origin, sentence=old.sentence)])


BELONGINGS.append(Belongings(lambda group: [], _foresee, _carry))
