"""Create and rename groups, and move phrases between them."""

import hashlib
from collections.abc import Collection, Sequence
from itertools import chain, count

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from curation.concepts.models import Group, PhraseQuerySet
from curation.concepts.tallies import LOOSE
from curation.history.models import Change, Undoable
from curation.history.recording import Recorder, change_kind, change_record
from curation.history.wording import counted
from curation.projects.models import Project, User
from ontologies.batches import batches
from ontologies.errors import InputError

GROUPING = change_kind("grouping", "Groups")


def groups_insert(project: Project, groups: Sequence[Group]) -> None:
    """Number and store new groups. They stay unseen until a change publishes them."""
    for batch in batches(groups):
        with transaction.atomic():
            project.lock()
            last = project.groups.aggregate(last=Max("number"))["last"] or 0
            for number, group in enumerate(batch, last + 1):
                group.project_id, group.number = project.pk, number
            Group.objects.bulk_create(batch)


def groups_publish(record: Recorder, groups: Sequence[Group]) -> None:
    record.publish(Group, (group.pk for group in groups))
    record.writes(f"group:{group.pk}" for group in groups)


def groups_rely_on(record: Recorder, ids: Collection[int]) -> None:
    """Make a change depend on groups, which must still exist."""
    for batch in batches(ids):
        if gone := Group.objects.filter(pk__in=batch, live=False).first():
            raise InputError(f"The group “{gone}” has been removed meanwhile.")
    record.needs(f"group:{pk}" for pk in ids)


def group_create(*, project: Project, actor: User, name: str) -> Change:
    with change_record(project=project, actor=actor, kind=GROUPING) as record:
        group = group_add(record, name)
        record.describe(f"Created the group “{group}”", link=group.get_absolute_url())
    return record.change


def group_edit(*, group: Group, actor: User, name: str, definition: str, seen: int) -> Change:
    """Set a group's name and definition. `seen` is the revision that the user was editing."""
    with change_record(project=group.project, actor=actor, kind=GROUPING) as record:
        groups_rely_on(record, [group.pk])
        group.refresh_from_db()
        if record.written_since(f"name:{group.pk}", seen):
            raise InputError(f"This group was edited meanwhile, and is now called “{group}”.")
        if name != group.name:
            _take_name(record, name)
            record.writes([_name_subject(group.project, group.name)])
            summary = f"Renamed “{group}” to “{name}”"
        else:
            summary = f"Changed the definition of “{group}”"
        record.update(Group.objects.filter(pk=group.pk), name=name, definition=definition)
        record.writes([f"name:{group.pk}"])
        record.describe(summary, link=group.get_absolute_url())
    return record.change


def phrases_move(
    *, project: Project, actor: User, phrases: PhraseQuerySet, expected: int, to: Group | str
) -> Change:
    """Move phrases to a group, or to a new one of that name. `expected` is how many were seen."""
    with change_record(project=project, actor=actor, kind=GROUPING) as record:
        phrases_expect(phrases, expected)
        group = group_add(record, to) if isinstance(to, str) else to
        what = phrases_refile(record, phrases, group)
        where = f"the new group “{group}”" if isinstance(to, str) else f"“{group}”"
        record.describe(f"Moved {what} to {where}", link=group.get_absolute_url())
    return record.change


def phrases_expect(phrases: PhraseQuerySet, expected: int) -> None:
    if not expected or phrases.count() != expected:
        raise InputError("The selected phrases have changed meanwhile. Select them again.")


def phrases_refile(
    record: Recorder, phrases: PhraseQuerySet, group: Group, *, spared: Collection[int] = ()
) -> str:
    """Return words for what was moved. A group that is left with nobody's work in it goes."""
    moving = phrases.exclude(group=group)
    left = list(moving.values_list("pk", "group", "text"))
    if not left:
        raise InputError(f"These phrases are already in “{group}”.")
    sources = {source for _, source, _ in left if source is not None}
    groups_rely_on(record, sources | {group.pk})
    record.writes(f"members:{pk}" for pk in sources | {group.pk})
    record.writes(f"{LOOSE}{pk}" for pk, source, _ in left if source is None)
    record.update(moving, group_id=group.pk)
    groups_retire(record, _abandoned(sources.difference(spared)))
    return f"“{left[0][2]}”" if len(left) == 1 else counted(len(left), "phrase")


def group_add(record: Recorder, name: str) -> Group:
    _take_name(record, name)
    group = Group(name=name)
    groups_insert(record.change.project, [group])
    groups_publish(record, [group])
    return group


def unused_name(project: Project, name: str) -> str:
    """Number a name that a model has proposed, if it is taken."""
    taken = set(Group.objects.of(project).filter(name__startswith=name).values_list("name"))
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if (each,) not in taken)


def _name_subject(project: Project, name: str) -> str:
    """A name is a subject too, so that no undo brings back one that was taken since."""
    return f"called:{project.pk}:{hashlib.sha256(name.encode()).hexdigest()[:24]}"


def _take_name(record: Recorder, name: str) -> None:
    project = record.change.project
    if Group.objects.of(project).filter(name=name).exists():
        raise InputError(f"There is already a group called “{name}”.")
    record.writes([_name_subject(project, name)])


def groups_retire(record: Recorder, ids: Collection[int]) -> None:
    for batch in batches(ids):
        groups = Group.objects.filter(pk__in=batch)
        names = groups.values_list("name", flat=True)
        record.writes(_name_subject(record.change.project, name) for name in names)
        record.update(groups, live=False)
    record.writes(f"group:{pk}" for pk in ids)


def _abandoned(ids: Collection[int]) -> list[int]:
    """Return the groups that hold nobody's work: no phrase, definition, decision or the like."""
    if not ids:
        return []
    bare = Group.objects.filter(definition="")
    for relation in Group._meta.related_objects:
        model = relation.related_model
        if isinstance(model, type) and issubclass(model, Undoable):
            work = model._default_manager.filter(live=True, **{relation.field.name: OuterRef("pk")})
            bare = bare.exclude(Exists(work))
    return [pk for b in batches(ids) for pk in bare.filter(pk__in=b).values_list("pk", flat=True)]
