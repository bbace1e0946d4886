"""Create and rename groups, and move phrases between them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from curation.concepts.models import Group, Phrase, PhraseQuerySet
from curation.concepts.tallies import LOOSE
from curation.history.models import Change, Undoable
from curation.history.recording import Edit, Recorder, change_kind, change_record, text_subject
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
            group_rename(record, group, name)
            summary = f"Renamed “{group}” to “{name}”"
        else:
            summary = f"Changed the definition of “{group}”"
        record.update(Group.objects.filter(pk=group.pk), definition=definition)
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


def phrases_refile(record: Recorder, phrases: PhraseQuerySet, group: Group) -> str:
    """Return words for what was moved."""
    moving = list(phrases.exclude(group=group).values_list("pk", "group", "text"))
    if not moving:
        raise InputError(f"These phrases are already in “{group}”.")
    moves_apply(record, [(pk, source, group.pk) for pk, source, _ in moving])
    return f"“{moving[0][2]}”" if len(moving) == 1 else counted(len(moving), "phrase")


def moves_apply(record: Recorder, moves: Iterable[tuple[int, int | None, int]]) -> None:
    """Take ids of a phrase, its group and its new one. A group left with nobody's work goes."""
    routes = defaultdict(list)
    for phrase, source, destination in moves:
        routes[source, destination].append(phrase)
    groups = {group for route in routes for group in route if group is not None}
    groups_rely_on(record, groups)
    record.writes(f"members:{pk}" for pk in groups)
    for (source, destination), ids in routes.items():
        record.writes(f"{LOOSE}{pk}" for pk in ids if source is None)
        before, after = {"group_id": source}, {"group_id": destination}
        record.apply(Edit(model=Phrase._meta.label, ids=ids, before=before, after=after))
    groups_retire(record, _abandoned({source for source, _ in routes if source is not None}))


def group_add(record: Recorder, name: str) -> Group:
    _take_name(record, name)
    group = Group(name=name)
    groups_insert(record.change.project, [group])
    groups_publish(record, [group])
    return group


def group_rename(record: Recorder, group: Group, name: str) -> None:
    _take_name(record, name)
    record.update(Group.objects.filter(pk=group.pk), name=name)
    record.writes([_name_subject(group.project, group.name), f"name:{group.pk}"])


def unused_name(project: Project, name: str) -> str:
    """Number a name that a model has proposed, if it is taken."""
    taken = set(Group.objects.of(project).filter(name__startswith=name).values_list("name"))
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in names if (each,) not in taken)


def _name_subject(project: Project, name: str) -> str:
    """A name is a subject too, so that no undo brings back one that was taken since."""
    return text_subject("called", project, name)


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
