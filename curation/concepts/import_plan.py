"""Work out what a table would add to a project, without writing anything."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from curation.concepts.models import Group, Phrase, Source, SourceRow
from curation.history.recording import last_write
from curation.projects.models import Project
from models_ml.text.normalise import normalise
from ontologies.formats.phrases import Columns, PhraseRow, read_phrases
from ontologies.formats.problems import Problem, quoted
from ontologies.formats.source_terms import iri_and_definition
from ontologies.formats.tables import Table

DEFINITIONS = ("definition", "definitions", "def")

Identity = tuple[str, str, str]  # A phrase's group cell, code and text.


@dataclass
class ImportPlan:
    table: Table
    columns: Columns
    problems: list[Problem]
    for_review: bool = False  # Phrases without a group stay ungrouped, and do not become groups.
    last_import: int = 0  # The plan holds only until the next import.
    groups: list[Group] = field(default_factory=list)  # New and unsaved, as are the phrases.
    phrases: list[Phrase] = field(default_factory=list)
    rows: list[tuple[PhraseRow, Phrase]] = field(default_factory=list)
    filings: list[tuple[Phrase, Group]] = field(default_factory=list)  # Of ungrouped phrases.
    known_rows: int = 0  # Imported before, so left out.

    @property
    def has_groupless_rows(self) -> bool:
        return not self.table.of_terms and any(not row.group for row, _ in self.rows)

    @cached_property
    def definition_column(self) -> int | None:
        """The column that gives new groups their definitions."""
        names = enumerate(map(normalise, self.table.header))
        found = (at for at, name in names if name in DEFINITIONS and at != self.columns.phrase)
        return next(found, None)

    @property
    def ungrouped(self) -> int:
        return sum(phrase.group is None for phrase in self.phrases)


def imports_subject(project: Project) -> str:
    return f"imports:{project.pk}"


def suits_review(project: Project | None) -> bool:
    """Say whether new phrases should wait for a group. Not if each phrase is its own so far."""
    if project is None:
        return False
    groups = Group.objects.of(project)
    has_own = groups.filter(size=1).exclude(source_key="").exclude(source_key__startswith="group:")
    return 2 * has_own.count() <= groups.count()


def plan_import(
    project: Project | None, table: Table, columns: Columns, *, for_review: bool = False
) -> ImportPlan:
    rows, problems = read_phrases(table, columns)
    plan = ImportPlan(table, columns, problems, for_review and not table.of_terms)
    plan.last_import = last_write(imports_subject(project)) if project else 0
    held = _Holdings(project, table, columns)
    for row in rows:
        identity = (row.group, row.code, row.text)
        if (texts := held.texts_by_code.get(row.code)) and row.text not in texts:
            cause = f"Conflict: the code {quoted(row.code)} already stands for {quoted(texts[0])}."
            problems.append(Problem(row.line, cause))
            continue
        if (phrase := held.phrases.get(identity)) is None:
            phrase = held.phrases[identity] = _place(row, plan, held)
        earlier_count = held.take_same_row(phrase, row)
        if earlier_count is None:
            plan.rows.append((row, phrase))
        elif columns.count is not None and earlier_count != row.count:
            cause = f"Conflict: {quoted(row.text)} was imported with the count {earlier_count:,}."
            problems.append(Problem(row.line, cause))
        else:
            plan.known_rows += 1
    problems.sort(key=lambda problem: problem.line)
    return plan


def _place(row: PhraseRow, plan: ImportPlan, held: "_Holdings") -> Phrase:
    """Make a new phrase, unless the row gives a group to one that has none."""
    key = f"{'group' if row.group else 'code' if row.code else 'phrase'}:{row.group_key}"
    if (group := held.groups.get(key)) is None and (row.group or not plan.for_review):
        code = "" if row.group else row.code
        group = held.groups[key] = Group(name=row.group or row.text, code=code, source_key=key)
        if plan.table.of_terms and code:
            group.iri, group.definition = iri_and_definition(row.cells)
        plan.groups.append(group)
    if group and not (group.pk or group.definition) and plan.definition_column is not None:
        group.definition = row.cells[plan.definition_column]
    if group and row.group and (waiting := held.ungrouped.pop((row.code, row.text), None)):
        plan.filings.append((waiting, group))
        return waiting
    folded = normalise(f"{row.text} {row.code}")
    phrase = Phrase(
        group=group, text=row.text, code=row.code, source_group=row.group, folded=folded
    )
    plan.phrases.append(phrase)
    return phrase


class _Holdings:
    """What the project has already, by every key under which a file may bring it again."""

    def __init__(self, project: Project | None, table: Table, columns: Columns) -> None:
        self.groups: dict[str, Group] = {}
        self.phrases: dict[Identity, Phrase] = {}
        self.ungrouped: dict[tuple[str, str], Phrase] = {}  # By code and text.
        self.texts_by_code: dict[str, list[str]] = defaultdict(list)
        # For each phrase: which columns to compare, then the counts of the rows with such cells.
        self._rows: dict[int, dict[tuple[int, ...], dict[tuple[str, ...], list[int]]]] = {}
        if project:
            self._load_phrases(project)
            for source in project.sources.filter(live=True):
                self._load_rows(source, table, columns)

    def take_same_row(self, phrase: Phrase, row: PhraseRow) -> int | None:
        """Pair a row with an earlier one that agrees in their shared columns. Return its count."""
        for positions, counts_by_cells in self._rows.get(phrase.pk, {}).items():
            if counts := counts_by_cells.get(tuple(row.cells[i] for i in positions)):
                return counts.pop(counts.index(row.count) if row.count in counts else 0)
        return None

    def _load_phrases(self, project: Project) -> None:
        groups = {group.pk: group for group in Group.objects.of(project).order_by("-number")}
        merged = [
            (old, groups[pk]) for old, pk in Group.objects.successors(project) if pk in groups
        ]
        for known in (merged, [(group, group) for group in groups.values()]):
            self.groups |= {f"group:{old.name}": group for old, group in known}
            self.groups |= {old.source_key: group for old, group in known}
        phrases = list(Phrase.objects.of(project).order_by("pk"))
        self.phrases = {(p.source_group, p.code, p.text): p for p in phrases}
        self.ungrouped = {(p.code, p.text): p for p in phrases if p.group_id is None}
        for phrase in phrases:
            group_name = groups[phrase.group_id].name if phrase.group_id else ""
            for group_cell in (group_name, ""):
                self.phrases.setdefault((group_cell, phrase.code, phrase.text), phrase)
            if phrase.code:
                self.texts_by_code[phrase.code].append(phrase.text)

    def _load_rows(self, source: Source, table: Table, columns: Columns) -> None:
        read = set(source.columns.values())
        theirs = {name.casefold(): i for i, name in enumerate(source.header) if i not in read}
        shared = {
            position: theirs[name.casefold()]
            for position, name in enumerate(table.header)
            if name.casefold() in theirs and position != columns.count
        }
        rows = SourceRow.objects.filter(source=source).values_list("phrase", "cells", "count")
        for phrase, cells, count in rows.iterator(5000):
            counts_by_cells = self._rows.setdefault(phrase, {}).setdefault(tuple(shared), {})
            counts_by_cells.setdefault(tuple(cells[i] for i in shared.values()), []).append(count)
