"""Lay groups out as the rows of a tree."""

from collections.abc import Iterable
from typing import NamedTuple

from curation.concepts.hierarchy import Links
from curation.concepts.models import Group, GroupQuerySet
from ontologies.batches import batches

OPEN_UP_TO = 500  # Groups with a parent. With more, only the way to the chosen group is open.
MOST_ROWS = 3000
DEEPEST_INDENT = 8


class Row(NamedTuple):
    group: Group
    depth: int = 0
    parents: tuple[int, ...] = ()
    hidden: int = 0  # Groups right under it that are not listed.


def tree_rows(
    roots: Iterable[Group], ordered: GroupQuerySet, links: Links, chosen: Group | None
) -> list[Row]:
    """A group with two parents is listed under both, and opens under the first."""
    is_open = set(links.children)
    if len(links.parents) > OPEN_UP_TO:
        is_open &= links.lineage(chosen.pk) if chosen else set()
    below: dict[int, list[Group]] = {parent: [] for parent in is_open}
    for ids in batches({child for parent in is_open for child in links.children[parent]}):
        for child in ordered.filter(pk__in=ids):
            for parent in is_open.intersection(links.parents[child.pk]):
                below[parent].append(child)
    rows: list[Row] = []
    waiting = [(root, 0) for root in roots][::-1]
    while waiting:
        group, depth = waiting.pop()
        listed = below.pop(group.pk, [])[: max(MOST_ROWS - len(rows), 0)]
        waiting += [(child, depth + 1) for child in reversed(listed)]
        hidden = len(links.children.get(group.pk, ())) - len(listed)
        parents = tuple(links.parents.get(group.pk, ()))
        rows.append(Row(group, min(depth, DEEPEST_INDENT), parents, hidden))
    return rows
