"""Lay out the neighbourhood of a proposed edge, in the coordinates of `relations/_graph.html`.

The two groups stand at the left, one above the other, and their neighbours in a column beside.
"""

import textwrap
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q

from curation.concepts.models import Group, Statement
from curation.relations.network import Network
from curation.relations.queues import EDGE
from curation.review.models import Suggestion
from models_ml.relations.values import UNRELATED, Edge

NEIGHBOURS_EACH = 4
ROW, LEAST_HEIGHT, LINE = 44, 200, 13
MAIN_WIDTH, BEND, COLUMN, WIDTH = 134, 174, 266, 430
MAIN_HEIGHT, NEIGHBOUR_HEIGHT, GAP = 52, 34, 84


class Node(NamedTuple):
    group: Group
    x: int
    y: int
    width: int
    height: int
    lines: list[tuple[str, int]]  # Each with its own y.

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


class Arc(NamedTuple):
    path: str
    name: str
    y: int  # Of its name.
    is_outward: bool  # It points at the neighbour.
    is_symmetric: bool
    is_proposed: bool


class Graph(NamedTuple):
    height: int
    head: Node
    tail: Node
    neighbours: list[Node]
    arcs: list[Arc]
    has_more: bool

    @property
    def gap(self) -> tuple[int, int, int]:
        """The top, middle and bottom of the space between the two groups."""
        top, bottom = self.head.y + self.head.height, self.tail.y
        return top, (top + bottom) // 2, bottom


def neighbourhood(head: Group, tail: Group, network: Network) -> Graph:
    names = network.names
    links: dict[int, dict[int, tuple[Edge, bool]]] = defaultdict(dict)  # By neighbour, then end.
    has_more = False
    for end in (head.pk, tail.pk):
        found = _around(end, {head.pk, tail.pk}, names)
        has_more |= len(found) > NEIGHBOURS_EACH
        for neighbour in list(found)[:NEIGHBOURS_EACH]:
            links[neighbour][end] = found[neighbour]
    order = sorted(links, key=lambda pk: (tail.pk in links[pk]) - (head.pk in links[pk]))
    height = max(ROW * len(order) + 8, LEAST_HEIGHT)
    rows = {pk: (height - ROW * (len(order) - 1)) // 2 + ROW * at for at, pk in enumerate(order)}
    apart = max((GAP + MAIN_HEIGHT) // 2, height // 4)
    ends = {head.pk: height // 2 - apart, tail.pk: height // 2 + apart}
    arcs = []
    for neighbour, y in rows.items():
        for end, (edge, is_proposed) in links[neighbour].items():
            level = y + (len(links[neighbour]) - 1) * (-8 if end == head.pk else 10)
            start = ends[end] + max(min((level - ends[end]) // 4, 20), -20)
            turn = (MAIN_WIDTH + BEND) // 2
            path = (
                f"M{MAIN_WIDTH + 2} {start}C{turn + 8} {start} {turn} {level} {BEND} {level}"
                f"H{COLUMN - 1}"
            )
            way = edge.head == end, network.is_symmetric(edge.relation)
            arcs.append(Arc(path, names[edge.relation], level - 4, *way, is_proposed))
    groups = Group.objects.in_bulk(order)
    return Graph(
        height,
        _node(head, 1, ends[head.pk], MAIN_WIDTH, MAIN_HEIGHT),
        _node(tail, 1, ends[tail.pk], MAIN_WIDTH, MAIN_HEIGHT),
        [_node(groups[pk], COLUMN, y, WIDTH - COLUMN, NEIGHBOUR_HEIGHT) for pk, y in rows.items()],
        arcs,
        has_more,
    )


def _around(end: int, ends: set[int], names: Mapping[str, str]) -> dict[int, tuple[Edge, bool]]:
    """Return an edge to each of a few neighbours, approved ones first."""
    keys, most = names.keys() - {UNRELATED}, 2 * NEIGHBOURS_EACH
    approved = Statement.objects.filter(Q(head=end) | Q(tail=end), live=True, relation__in=keys)
    # Without the project in the filter, SQLite goes by the groups' own indexes.
    proposed = Suggestion.objects.filter(Q(group=end) | Q(other=end), kind=EDGE).waiting()
    found: dict[int, tuple[Edge, bool]] = {}
    for is_proposed, rows in (
        (False, approved.order_by("-pk").values_list("head", "relation", "tail")),
        (
            True,
            proposed.order_by("-confidence").values_list("group", "evidence__relation", "other"),
        ),
    ):
        for edge in map(Edge._make, rows[:most]):
            for neighbour in {edge.head, edge.tail} - ends if edge.relation in keys else ():
                found.setdefault(neighbour, (edge, is_proposed))
    return found


def _node(group: Group, x: int, y: int, width: int, height: int) -> Node:
    lines = textwrap.wrap(group.title, (width - 8) // 6, max_lines=height // 17, placeholder="…")
    top = y + 4 - LINE * (len(lines) - 1) // 2
    placed = [(line, top + LINE * at) for at, line in enumerate(lines)]
    return Node(group, x, y - height // 2, width, height, placed)
