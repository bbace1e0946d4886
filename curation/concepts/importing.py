"""Carry out an import plan: all of it, or nothing that anyone can see."""

from dataclasses import asdict

from django.urls import reverse

from curation.concepts.import_plan import ImportPlan, imports_subject
from curation.concepts.models import Phrase, Source, SourceRow
from curation.concepts.services import groups_insert, groups_publish, groups_rely_on, moves_apply
from curation.concepts.tallies import LOOSE
from curation.history.models import Change
from curation.history.recording import change_kind, change_record
from curation.history.wording import counted
from curation.projects.models import Project, User
from ontologies.batches import batches
from ontologies.errors import InputError

IMPORT = change_kind("import", "Imports")


def phrases_import(*, project: Project, actor: User, plan: ImportPlan) -> Change:
    if not (plan.rows or plan.filings):
        raise InputError(f"{plan.table.name} has no rows that can be imported.")
    # Rows are written unseen, in short transactions, so that others can go on deciding.
    source = _store(project, plan)
    with change_record(project=project, actor=actor, kind=IMPORT) as record:
        if record.written_since(imports_subject(project), plan.last_import):
            raise InputError("Another import has just changed this project. Preview this again.")
        grown = _groups_of(source) - {group.pk for group in plan.groups}
        groups_rely_on(record, grown)
        record.writes(f"members:{pk}" for pk in grown)
        loose = source.rows.filter(phrase__group=None).values_list("phrase", flat=True)
        record.writes(f"{LOOSE}{pk}" for pk in loose)
        record.writes([imports_subject(project)])
        groups_publish(record, plan.groups)
        record.publish(Phrase, (phrase.pk for phrase in plan.phrases))
        record.publish(Source, [source.pk])
        still_loose = set(
            Phrase.objects.of(project).filter(group=None).values_list("pk", flat=True)
        )
        moves_apply(record, [(p.pk, None, to.pk) for p, to in plan.filings if p.pk in still_loose])
        what = counted(len(plan.phrases), "phrase") if plan.phrases else "more mentions"
        if plan.filings and not plan.phrases:
            what = f"the places of {counted(len(plan.filings), 'phrase')}"
        where = f" and {counted(len(plan.groups), 'group')}" if plan.groups else ""
        link = reverse("concepts:groups", args=[project.pk])
        record.describe(f"Imported {what}{where} from {source}", link=link)
    return record.change


def _store(project: Project, plan: ImportPlan) -> Source:
    source = project.sources.create(
        name=plan.table.name, header=plan.table.header, columns=asdict(plan.columns)
    )
    groups_insert(project, plan.groups)
    for phrases in batches(plan.phrases):
        for phrase in phrases:
            phrase.project_id = project.pk
        Phrase.objects.bulk_create(phrases)
    for rows in batches(plan.rows):
        SourceRow.objects.bulk_create(
            SourceRow(
                source_id=source.pk, phrase_id=p.pk, line=row.line, count=row.count, cells=row.cells
            )
            for row, p in rows
        )
    return source


def _groups_of(source: Source) -> set[int]:
    """Read from the database, since a known phrase may have moved since the plan was made."""
    groups = source.rows.filter(phrase__group__isnull=False).values_list("phrase__group", flat=True)
    return set(groups.distinct())
