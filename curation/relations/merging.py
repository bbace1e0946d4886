"""What becomes of a group's edges when it is merged into another."""

from collections.abc import Iterator
from typing import NamedTuple

from curation.concepts.models import Group, Statement
from curation.concepts.reshaping import BELONGINGS, Belongings, Consequence
from curation.concepts.statements import statements_add, statements_drop
from curation.history.recording import Recorder
from curation.history.wording import counted
from curation.relations.network import Network
from curation.relations.wording import relation_names, said
from models_ml.relations.values import UNRELATED, Edge

LISTED = 30


class Fate(NamedTuple):
    old: Statement
    new: Statement | None
    words: str
    is_loss: bool = False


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
        elif others & network.readings(edge):
            yield Fate(old, None, "stays: both have it")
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
        for old, _, words, is_loss in fates[:LISTED]
    ]
    if rest := fates[LISTED:]:
        lost = sum(fate.is_loss for fate in rest)
        words = f"Of {counted(len(rest), 'more edge')}, {lost or 'none'} will be dropped."
        found.append(Consequence(words, bool(lost)))
    return found


def _carry(record: Recorder, kept: Group, merged: Group) -> None:
    handed_on = [fate.new for fate in _fates(kept, merged) if fate.new]
    statements_drop(record, Statement.objects.about(merged).beside_hierarchy())
    statements_add(record, handed_on)


BELONGINGS.append(Belongings(lambda group: [], _foresee, _carry))
