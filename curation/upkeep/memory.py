"""What people's verdicts have settled, so that no job asks it again."""

from collections import defaultdict
from typing import Any

from curation.concepts.models import Group
from curation.projects.models import Project
from curation.review.kinds import kinds
from curation.review.models import Verdict
from curation.upkeep.queues import ASSIGN, CONCEPT, MERGE, PARENT, REASSIGN, SPLIT


class Memory:
    """Everything is by id."""

    def __init__(self, project: Project) -> None:
        self.confirmed: list[tuple[int, int]] = []  # A phrase, and the group that it belongs in.
        self.barred: dict[int, set[int]] = defaultdict(set)  # Groups that a phrase is not for.
        self.fits_no_group: set[int] = set()
        self.not_new: set[int] = set()
        self.apart: set[frozenset[int | None]] = set()  # Pairs of groups.
        self.unsplit: dict[int, list[set[int]]] = defaultdict(list)  # Halves that stay in a group.
        self.not_under: set[tuple[int, str]] = set()  # A group, and the term of a parent.
        decided = project.suggestions.filter(verdict__in=[Verdict.ACCEPTED, Verdict.REJECTED])
        telling = decided.exclude(verdict=Verdict.ACCEPTED, in_bulk=True)
        telling = telling.filter(kind__in=[kind.key for kind in kinds()])
        fields = ("kind", "verdict", "group", "other", "items", "outcome", "evidence__term")
        # What was said of a group holds for the one that it is merged into.
        self._heirs = {old.pk: heir for old, heir in Group.objects.successors(project)}
        for kind, verdict, group, other, items, outcome, term in telling.values_list(*fields):
            group, other = self._heir(group), self._heir(other)
            if verdict == Verdict.ACCEPTED:
                self._accepted(kind, group, items, outcome, term)
            else:
                self._rejected(kind, group, other, items, term)

    def _heir(self, group: int | None) -> int:
        return self._heirs.get(group or 0, group or 0)

    def _accepted(
        self, kind: str, group: int, items: list[int], outcome: dict[str, Any], term: str
    ) -> None:
        unticked = set(outcome.get("unticked", ()))
        if kind == PARENT:
            self.not_under.update((self._heir(child), term) for child in unticked)
        elif kind in (ASSIGN, CONCEPT, REASSIGN):
            to = self._heir(outcome["to"])
            self.confirmed += [(pk, group if pk in unticked else to) for pk in items]
            for pk in unticked:
                self.barred[pk].add(to)

    def _rejected(self, kind: str, group: int, other: int, items: list[int], term: str) -> None:
        if kind == ASSIGN:
            self.fits_no_group.update(items)
        elif kind == CONCEPT:
            self.not_new.update(items)
        elif kind == REASSIGN:
            self.confirmed += [(pk, group) for pk in items]
        elif kind == MERGE:
            self.apart.add(frozenset((group, other)))
        elif kind == SPLIT:
            self.unsplit[group].append(set(items))
        elif kind == PARENT:
            self.not_under.update((self._heir(child), term) for child in items)
