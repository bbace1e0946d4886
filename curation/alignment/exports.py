"""Turn a target's final decisions into a mapping set, or into the curator's own table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from curation.alignment.models import Decision, Manner, Target, Verdict
from curation.alignment.rechecks import rechecks_of
from curation.alignment.status import FILTERS, UNREAD, with_status
from curation.concepts.models import Group, SourceRow
from ontologies.formats.spreadsheets import Cell
from ontologies.hierarchy import Lineage
from ontologies.mappings import MappingRow, MappingSet, MatchKind

ADDED_COLUMNS = (
    *("Group", "Group id", "Status", "Match", "Term id", "Term", "Path", "All ancestors"),
    *("Ontology", "Ontology version", "Decided by", "Decided on"),
)
UNGROUPED_CELLS: list[Cell] = ["", "", "Ungrouped", *[""] * (len(ADDED_COLUMNS) - 3)]


def mapping_set(target: Target, *, rejections: bool = False) -> MappingSet:
    project, release = target.project, target.release
    decisions = _final(target, rejections=rejections)
    terms = Lineage(release, {decision.term for decision in decisions}).terms
    rows = [
        MappingRow(
            subject_iri=decision.group.iri_in(project),
            subject_label=decision.group.name,
            object_iri=decision.term and terms[decision.term].iri_in(release),
            object_label=decision.term_label,
            kind=MatchKind(decision.kind or MatchKind.EXACT),
            denied=decision.verdict == Verdict.REJECT,
            author=decision.by,
            **_unread(decision),
            decided_on=_date_of(decision),
            source_iri=release.iri or release.local_iri,
            source_version=release.exported_version,
        )
        for decision in decisions
    ]
    prefixes = {"GROUP": f"{project.namespace}group:", "TERM": f"{release.local_iri}:"}
    prefixes |= _prefixes((d.group.code, d.group.iri) for d in decisions)
    prefixes |= _prefixes((term.key, term.iri_in(release)) for term in terms.values())
    return MappingSet(
        iri=f"{project.namespace}mappings:{target.pk}",
        title=project.name,
        prefixes=prefixes | release.prefixes,
        rows=rows,
    )


class Sheet:
    """Every row that was imported, once for each term that its group matches."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._sources = list(target.project.sources.filter(live=True).order_by("pk"))
        self._own = list(dict.fromkeys(name for source in self._sources for name in source.header))
        taken = {name.casefold() for name in self._own}
        self.header = self._own + [_unused(name, taken) for name in ADDED_COLUMNS]

    def rows(self) -> Iterator[list[Cell]]:
        added = self._added_cells()
        listed = set()
        for source in self._sources:
            rows = SourceRow.objects.filter(source=source).order_by("line", "pk")
            for group, cells, count in rows.values_list(
                "phrase__group", "cells", "count"
            ).iterator():
                listed.add(group)
                own: dict[str, Cell] = dict(zip(source.header, cells, strict=True))
                if (position := source.columns["count"]) is not None and cells[position]:
                    own[source.header[position]] = count
                for tail in added.get(group, [UNGROUPED_CELLS]):
                    yield [*(own.get(name, "") for name in self._own), *tail]
        for group, tails in added.items():
            if group not in listed:
                yield from ([*[""] * len(self._own), *tail] for tail in tails)

    def _added_cells(self) -> dict[int, list[list[Cell]]]:
        target = self._target
        decisions = defaultdict(list)
        for decision in _final(target, rejections=False):
            decisions[decision.group_id].append(decision)
        lineage = Lineage(target.release, {d.term for ds in decisions.values() for d in ds})
        doubted = set(rechecks_of(target).values_list("group", flat=True))
        groups = (
            with_status(target).order_by("number").values_list("pk", "name", "number", "status")
        )
        return {
            pk: [
                [
                    name,
                    f"GROUP:{Group.id_for(number)}",
                    FILTERS[UNREAD if d and d.manner == Manner.BULK else status]
                    + ", to approve again" * (pk in doubted),
                    *self._cells(d, lineage),
                ]
                for d in decisions.get(pk, [None])
            ]
            for pk, name, number, status in groups
        }

    def _cells(self, decision: Decision | None, lineage: Lineage) -> list[str]:
        release = self._target.release
        term = [""] * 5
        if decision and decision.term:
            path = lineage.path(decision.term, self._target.branch)
            ancestors = [lineage.terms[key] for key in lineage.ancestors(decision.term)]
            term = [
                f"skos:{decision.kind}Match",
                decision.term,
                decision.term_label,
                " > ".join(step.label for step in path),
                " | ".join(f"{above.label} ({above.display_id})" for above in ancestors),
            ]
        origin = [decision.by, str(_date_of(decision) or "")] if decision else ["", ""]
        return [*term, release.title, release.exported_version, *origin]


def _final(target: Target, *, rejections: bool) -> list[Decision]:
    decisions = target.decisions.final().select_related("group", "actor").defer("shown")
    if not rejections:
        decisions = decisions.exclude(verdict=Verdict.REJECT)
    return list(decisions.order_by("group__number", "pk"))


def _unread(decision: Decision) -> dict[str, Any]:
    """A match that nobody read is the model's, and says how sure the model was."""
    if decision.manner != Manner.BULK:
        return {}
    return {"justification": "CompositeMatching", "confidence": decision.confidence}


def _date_of(decision: Decision) -> date | None:
    return decision.decided_on if decision.manner == Manner.IMPORTED else decision.created_at.date()


def _prefixes(ids: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Given ids beside their IRIs, return the prefixes under which they keep their spelling."""
    prefixes = {}
    for curie, iri in ids:
        prefix, _, local = curie.partition(":")
        if local and curie != iri and iri.endswith(local):
            prefixes[prefix] = iri.removesuffix(local)
    return prefixes


def _unused(name: str, taken: set[str]) -> str:
    while name.casefold() in taken:
        name += " (Termloom)"
    return name
