"""Write people's work and its history entry in one transaction."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypedDict
from uuid import UUID

from django.apps import apps
from django.db import models, transaction
from django.dispatch import Signal

from curation.history.models import Change, Subject, Undoable
from curation.projects.models import Project, User
from ontologies.batches import batches

KINDS: dict[str, str] = {}  # Each kind of change with its label, registered by the apps.

# Sent inside the transaction of every change and undo, with `change` and the `written` keys.
changed = Signal()


class Edit(TypedDict):
    """Rows whose fields went from one set of values to another. Undo swaps the two."""

    model: str
    ids: list[int]
    before: dict[str, Any]
    after: dict[str, Any]


def change_kind(name: str, label: str) -> str:
    KINDS[name] = label
    return name


class Recorder:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.subjects: dict[str, bool] = {}

    def describe(self, summary: str, *, link: str = "") -> None:
        self.change.summary, self.change.link = summary, link

    def writes(self, keys: Iterable[str]) -> None:
        self.subjects.update(dict.fromkeys(keys, True))

    def needs(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.subjects.setdefault(key, False)

    def written_since(self, key: str, seen: int) -> Change | None:
        """Return the latest change to a subject, if the user cannot have seen it."""
        latest = last_write(key)
        return Change.objects.defer("edits").get(pk=latest) if latest > seen else None

    def update(self, rows: models.QuerySet[Any], **after: Any) -> None:
        """Set fields of the rows, and remember what they held."""
        edits: dict[str, Edit] = {}  # By the values as text, since some are lists.
        for pk, *before in rows.order_by().values_list("pk", *after):
            if (key := repr(before)) not in edits:
                was = dict(zip(after, before, strict=True))
                edits[key] = Edit(model=rows.model._meta.label, ids=[], before=was, after=after)
            edits[key]["ids"].append(pk)
        for edit in edits.values():
            self.apply(edit)

    def publish(self, model: type[Undoable], ids: Iterable[int]) -> None:
        """Bring newly created rows to life."""
        if ids := list(ids):
            label = model._meta.label
            self.apply(Edit(model=label, ids=ids, before={"live": False}, after={"live": True}))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Leave no trace of a part of the change that raises."""
        edits, subjects = len(self.change.edits), dict(self.subjects)
        try:
            with transaction.atomic():
                yield
        except Exception:
            del self.change.edits[edits:]
            self.subjects = subjects
            raise

    def apply(self, edit: Edit) -> None:
        rows = apps.get_model(edit["model"])._base_manager
        for batch in batches(edit["ids"]):
            rows.filter(pk__in=batch).update(**edit["after"])
        self.change.edits.append(edit)


@contextmanager
def change_record(
    *, project: Project, actor: User, kind: str, request_id: UUID | None = None
) -> Iterator[Recorder]:
    """Open a change. Read what it depends on inside the block, where the project is locked."""
    with transaction.atomic():
        project.lock()
        recorder = Recorder(Change(project=project, actor=actor, kind=kind, request_id=request_id))
        yield recorder
        change = recorder.change
        change.save()
        for batch in batches(recorder.subjects.items()):
            Subject.objects.bulk_create(
                Subject(change_id=change.pk, key=key, written=written) for key, written in batch
            )
        written = [key for key, written in recorder.subjects.items() if written]
        changed.send(Change, change=change, written=written)


def text_subject(kind: str, project: Project, text: str) -> str:
    """Return the subject for a text of any length, such as a name that must stay unique."""
    return f"{kind}:{project.pk}:{hashlib.sha256(text.encode()).hexdigest()[:24]}"


def last_write(key: str) -> int:
    """Return the id of the latest change to a subject, which serves as the subject's version."""
    writes = Subject.objects.filter(key=key, written=True).order_by("-change_id")
    return writes.values_list("change_id", flat=True).first() or 0


def last_change(project: Project) -> int:
    return project.changes.order_by("-pk").values_list("pk", flat=True).first() or 0


def written_after(project: Project, change_id: int) -> models.QuerySet[Subject]:
    return Subject.objects.filter(change__gt=change_id, change__project=project, written=True)
