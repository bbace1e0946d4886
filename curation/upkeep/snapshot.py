"""A project's phrases and groups at one moment, as the plain values that models take."""

import threading
from collections.abc import Collection, Iterable
from functools import cached_property, partial

import numpy as np

from curation.concepts.models import Phrase
from curation.history.recording import last_change
from curation.projects.derived import derived_file
from curation.projects.encoders import encoder_from
from curation.projects.models import Project
from models_ml.grouping.evidence import Option
from models_ml.grouping.filing import Filing
from models_ml.grouping.space import Space, meanings
from models_ml.progress import Progress, ignore_progress
from models_ml.storage import Floats, Integers

PROJECTS_KEPT = 2
QUOTED = 80
LOOSE = -1  # The group of an ungrouped phrase.


class Wording:
    """What depends on the texts alone, and so outlasts any move."""

    def __init__(self, project: Project, ids: Integers, source: str, progress: Progress) -> None:
        self.ids, self.source = ids, source
        texts = dict(project.phrases.values_list("pk", "text"))
        self.texts = [texts[pk] for pk in ids.tolist()]
        shelf = derived_file(project, "vectors")
        encode = partial(meanings, encoder_from(source), shelf, progress) if source else None
        self.space = Space(self.texts, encode)
        self.rows = self.space.rows(self.texts)
        self.lensed: dict[int, Floats] = {}  # By the number of the survey.


class Snapshot:
    """Phrases are known by their place in `wording.ids`, and groups by theirs in `group_ids`."""

    def __init__(
        self, project: Project, source: str, progress: Progress, wording: Wording | None
    ) -> None:
        """An earlier `wording` is used again if it has the same phrases."""
        self.project, self.known = project, last_change(project)  # Nothing read later is older.
        phrases = Phrase.objects.of(project).order_by("pk").values_list("pk", "group", "count")
        table = [(pk, group or 0, count) for pk, group, count in phrases]
        ids, groups, self._counts = np.array(table, np.int64).reshape(-1, 3).T
        if not (wording and wording.source == source and np.array_equal(wording.ids, ids)):
            wording = Wording(project, ids, source, progress)
        self.wording = wording
        self.space, self.rows = self.wording.space, self.wording.rows
        self.group_ids = np.unique(groups[groups > 0])
        self.groups = np.where(groups > 0, np.searchsorted(self.group_ids, groups), LOOSE)
        filed = self.groups != LOOSE
        self.filing = Filing.of(self.rows[filed], self.groups[filed], len(self.group_ids))
        self.loose = np.unique(self.rows[~filed])

    def places(self, phrase_ids: Iterable[int]) -> Integers:
        """Phrases that are gone are left out."""
        return _find(self.wording.ids, phrase_ids)

    def group_places(self, group_ids: Collection[int]) -> Integers:
        return _find(self.group_ids, sorted(group_ids))

    def entries(self, pairs: Iterable[tuple[int, int]]) -> Integers:
        """Take ids of phrases with those of groups. Return -1 where the phrase is not in it."""
        phrases, groups = np.array(list(pairs), np.int64).reshape(-1, 2).T
        if not len(self.group_ids):
            return np.full(len(phrases), -1)
        places = np.searchsorted(self.wording.ids, phrases).clip(max=len(self.rows) - 1)
        own = self.groups[places]
        holds = (
            (self.wording.ids[places] == phrases) & (own != LOOSE) & (self.group_ids[own] == groups)
        )
        return np.where(holds, self.filing.entries(self.rows[places], own), -1)

    def phrases(self, rows: Iterable[int], group: int = LOOSE) -> list[int]:
        """Return the ids of a group's phrases that have these rows."""
        return [pk for row in rows for pk in self._phrases.get((row, group), ())]

    def option(self, row: int, option: Option, scale: float) -> tuple[int, float, str, bool]:
        """Return a group's id and probability, its nearest phrase, and whether that clashes."""
        is_near = option.likest >= 0
        return (
            int(self.group_ids[option.group]),
            round(option.share * scale, 4),
            self.space.texts[option.likest][:QUOTED] if is_near else "",
            is_near and option.share > 0.05 and bool(self.space.clashes(row, option.likest)),
        )

    def text(self, phrase_id: int) -> str:
        return self.wording.texts[int(self.wording.ids.searchsorted(phrase_id))]

    def mentions(self, phrase_ids: list[int]) -> int:
        return int(self._counts[self.wording.ids.searchsorted(phrase_ids)].sum())

    @cached_property
    def _phrases(self) -> dict[tuple[int, int], list[int]]:
        found: dict[tuple[int, int], list[int]] = {}
        keys = zip(self.rows.tolist(), self.groups.tolist(), strict=True)
        for key, pk in zip(keys, self.wording.ids.tolist(), strict=True):
            found.setdefault(key, []).append(pk)
        return found


_snapshots: dict[str, Snapshot] = {}
_locks: dict[str, threading.Lock] = {}


def snapshot_of(project: Project, source: str, progress: Progress = ignore_progress) -> Snapshot:
    """The jobs that follow one change share a snapshot."""
    with _locks.setdefault(key := project.uuid.hex, threading.Lock()):
        held = _snapshots.pop(key, None)
        if not (held and (held.known, held.wording.source) == (last_change(project), source)):
            held = Snapshot(project, source, progress, held.wording if held else None)
        _snapshots[key] = held
        for old in list(_snapshots)[:-PROJECTS_KEPT]:
            _snapshots.pop(old, None)
        return held


def _find(known: Integers, wanted: Iterable[int]) -> Integers:
    asked = np.fromiter(wanted, np.int64)
    places = np.searchsorted(known, asked)
    return places[places < np.searchsorted(known, asked, "right")]
