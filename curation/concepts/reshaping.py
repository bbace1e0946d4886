"""Merge two groups, or split one. The Groups screen and the Review queues both come here."""

from collections.abc import Callable
from typing import NamedTuple

from curation.concepts.hierarchy import Link, Links, links_of
from curation.concepts.models import Group, PhraseQuerySet, Statement
from curation.concepts.services import (
    GROUPING,
    group_add,
    groups_rely_on,
    groups_retire,
    phrases_expect,
    phrases_refile,
)
from curation.concepts.statements import PARENTS, statements_add, statements_drop
from curation.concepts.tallies import GROUP_SUBJECTS
from curation.history.models import Change, Subject
from curation.history.recording import Recorder, change_record
from curation.projects.models import User
from ontologies.errors import InputError


class Consequence(NamedTuple):
    text: str
    is_loss: bool = False


class Belongings(NamedTuple):
    """Something that another app attaches to groups. Its functions take the merged group last."""

    subjects: Callable[[Group], list[str]]
    foresee: Callable[[Group, Group], list[Consequence]]
    carry: Callable[[Recorder, Group, Group], None]


BELONGINGS: list[Belongings] = []


def merge_consequences(kept: Group, merged: Group) -> list[Consequence]:
    found = [each for kind in BELONGINGS for each in kind.foresee(kept, merged)]
    inherited = _inherited_links(kept, merged)
    for link in links_of(merged).select_related("head", "tail"):
        is_below = link.tail == merged
        if ((link.head_id, kept.pk) if is_below else (kept.pk, link.tail_id)) in inherited:
            child, parent = (link.head, kept) if is_below else (kept, link.tail)
            found.append(Consequence(f"{child.quoted} goes under {parent.quoted}."))
        else:
            found.append(Consequence(f"The link that {link} is dropped."))
    if merged.definition and merged.definition != kept.definition:
        fate = "is dropped" if kept.definition else "carries over"
        found.append(
            Consequence(f"The definition of {merged.quoted} {fate}.", bool(kept.definition))
        )
    return found


def groups_merge(*, kept: Group, merged: Group, actor: User, seen: int) -> Change:
    """`seen` is the latest change at the time of the preview."""
    with change_record(project=kept.project, actor=actor, kind=GROUPING) as record:
        keys = [key for group in (kept, merged) for key in subjects_of(group)]
        if Subject.objects.filter(key__in=keys, written=True, change__gt=seen).exists():
            raise InputError("One of these groups has changed meanwhile. Look at them again.")
        record.describe(merge_into(record, kept, merged), link=kept.get_absolute_url())
    return record.change


def group_split(
    *, group: Group, actor: User, phrases: PhraseQuerySet, expected: int, name: str
) -> Change:
    with change_record(project=group.project, actor=actor, kind=GROUPING) as record:
        phrases_expect(phrases, expected)
        new, summary = split_off(record, group, phrases, name)
        record.describe(summary, link=new.get_absolute_url())
    return record.change


def merge_into(record: Recorder, kept: Group, merged: Group) -> str:
    if kept == merged:
        raise InputError("Choose another group to merge with.")
    groups_rely_on(record, [kept.pk, merged.pk])
    kept.refresh_from_db()
    merged.refresh_from_db()
    inherited = _inherited_links(kept, merged)
    moved = [each.handed_on(merged, kept) for each in links_of(merged)]
    statements_drop(record, links_of(merged))
    statements_add(record, [each for each in moved if (each.head_id, each.tail_id) in inherited])
    for kind in BELONGINGS:
        kind.carry(record, kept, merged)
    if merged.definition and not kept.definition:
        record.update(Group.objects.filter(pk=kept.pk), definition=merged.definition)
        record.writes([f"name:{kept.pk}"])
    record.update(merged.phrases.filter(live=True), group_id=kept.pk)
    record.writes([f"members:{kept.pk}", f"members:{merged.pk}"])
    record.update(Group.objects.filter(pk=merged.pk), merged_into_id=kept.pk)
    groups_retire(record, [merged.pk])
    return f"Merged {merged.quoted} into {kept.quoted}"


def split_off(
    record: Recorder, group: Group, phrases: PhraseQuerySet, name: str
) -> tuple[Group, str]:
    """The new group stands beside the old one in the hierarchy, and has yet to be aligned."""
    if not group.phrases.filter(live=True).exclude(pk__in=phrases.values("pk")).exists():
        raise InputError(f"Leave at least one phrase in {group.quoted}, or rename it instead.")
    new = group_add(record, name)
    what = phrases_refile(record, phrases.filter(group=group), new)
    links = links_of(group).filter(head=group)
    statements_add(record, [link.copy(head_id=new.pk, sentence="") for link in links])
    has_edges = Statement.objects.about(group).beside_hierarchy().edges().exists()
    stay = f"; the edges stay with {group.quoted}" if has_edges else ""
    return new, f"Split {what} off {group.quoted} as “{new}”{stay}"


def subjects_of(group: Group) -> list[str]:
    own = [f"{prefix}{group.pk}" for prefix in (*GROUP_SUBJECTS, PARENTS)]
    return own + [key for kind in BELONGINGS for key in kind.subjects(group)]


def _inherited_links(kept: Group, merged: Group) -> list[Link]:
    """Give the merged group's links to the kept one, unless they repeat one or close a cycle."""
    links, inherited = Links(kept.project), []
    above, below = links.parents.pop(merged.pk, []), links.children[merged.pk]
    for child, parent in [*((c, kept.pk) for c in below), *((kept.pk, p) for p in above)]:
        if child not in links.lineage(parent) and parent not in links.parents[child]:
            links.add(child, parent)
            inherited.append((child, parent))
    return inherited
