"""The curator's own hierarchy: which group is a kind of which."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.dispatch import receiver

from curation.concepts.models import IS_A, Group, Origin, Statement, StatementQuerySet
from curation.concepts.services import group_add, groups_rely_on, groups_retire
from curation.concepts.statements import PARENTS, statements_add, statements_drop
from curation.history.models import Change
from curation.history.recording import Recorder, change_kind, change_record, changed
from curation.history.wording import counted
from curation.projects.models import Project, User
from ontologies.errors import InputError

HIERARCHY = change_kind("hierarchy", "Hierarchy")

Link = tuple[int, int]  # A child and its parent.


class Links:
    """All of a project's links, by the ids of their groups."""

    def __init__(self, project: Project) -> None:
        self.parents: dict[int, list[int]] = defaultdict(list)
        self.children: dict[int, list[int]] = defaultdict(list)
        for link in Statement.objects.hierarchy(project).order_by("pk").values_list("head", "tail"):
            self.add(*link)

    def add(self, child: int, parent: int) -> None:
        self.parents[child].append(parent)
        self.children[parent].append(child)

    def lineage(self, group: int) -> set[int]:
        """Return the group and everything above it."""
        return reachable(self.parents, [group])

    def way_up(self, group: int, top: int) -> list[int]:
        """Return the groups from one up to another, or none if that is not above it."""
        ways = {group: [group]}
        for each in (waiting := [group]):
            for parent in set(self.parents.get(each, ())) - ways.keys():
                ways[parent] = [*ways[each], parent]
                waiting.append(parent)
        return ways.get(top, [])


def reachable(steps: Mapping[int, Sequence[int]], starts: Collection[int]) -> set[int]:
    found, waiting = set(starts), list(starts)
    while waiting:
        fresh = set(steps.get(waiting.pop(), ())) - found
        found |= fresh
        waiting += fresh
    return found


def parent_set(
    *, group: Group, actor: User, parent: Group | str | None, seen: Collection[int]
) -> Change:
    """Put a group under one parent, a new one or none. `seen` are the parents that it had."""
    with change_record(project=group.project, actor=actor, kind=HIERARCHY) as record:
        groups_rely_on(record, [group.pk])
        old = Statement.objects.hierarchy(group.project).filter(head=group)
        had = set(old.values_list("tail", flat=True))
        if had != set(seen):
            raise InputError(f"{group.quoted} was moved meanwhile. Look at it again.")
        parent = group_add(record, parent) if isinstance(parent, str) else parent
        where = f"under {parent.quoted}" if parent else "at the top"
        if had == ({parent.pk} if parent else set()):
            raise InputError(f"{group.quoted} is {where} already.")
        statements_drop(record, old)
        links_add(record, [(group.pk, parent.pk)] if parent else [], Origin.BY_HAND)
        record.describe(f"Put {group.quoted} {where}", link=group.get_absolute_url())
    return record.change


def group_remove(*, group: Group, actor: User) -> Change:
    """Remove an empty group. Those under it move up to its parents, and its edges go."""
    with change_record(project=group.project, actor=actor, kind=HIERARCHY) as record:
        groups_rely_on(record, [group.pk])
        if group.phrases.filter(live=True).exists():
            raise InputError(f"“{group}” still has phrases. Move them to another group first.")
        links = Links(group.project)
        statements_drop(record, links_of(group))
        edges = statements_drop(record, Statement.objects.about(group).edges())
        statements_drop(record, Statement.objects.about(group))
        above, below = links.parents[group.pk], links.children[group.pk]
        lifted = [(c, p) for c in below for p in above if p not in links.parents[c]]
        links_add(record, lifted, Origin.BY_HAND)
        groups_retire(record, [group.pk])
        also = f" and its {counted(edges, 'edge')}" if edges else ""
        record.describe(f"Removed the empty group “{group}”{also}")
    return record.change


def links_of(group: Group) -> StatementQuerySet:
    return Statement.objects.about(group).filter(relation=IS_A)


def links_add(record: Recorder, links: Collection[Link], origin: Origin) -> None:
    statements_add(record, [Statement(head_id=c, tail_id=p, origin=origin) for c, p in links])


@receiver(changed)
def refuse_cycles(change: Change, written: list[str], **signal: Any) -> None:
    """Checked on the outcome, so that no edit, undo or redo can slip past."""
    if any(key.startswith(PARENTS) for key in written):
        try:
            TopologicalSorter(Links(change.project).parents).prepare()
        except CycleError as error:
            raise InputError(cycle_refusal(error.args[1][::-1])) from None


def cycle_refusal(loop: Sequence[int]) -> str:
    """Take the ids of groups that each lie under the next."""
    groups = Group.objects.in_bulk(loop)
    chain = " under ".join(groups[pk].quoted for pk in loop)
    return f"A group cannot lie under itself, and this puts {chain}."
