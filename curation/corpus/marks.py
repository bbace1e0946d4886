"""Seeds, ticks and crosses, and adding the wanted phrases to the project."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from curation.concepts.import_plan import plan_import
from curation.concepts.importing import phrases_import
from curation.corpus.finding import phrase_keys, spellings_of
from curation.corpus.index import index_load
from curation.corpus.models import BETWEEN_SPELLINGS, Findings, Harvest, Mark, Sign
from curation.history.models import Change
from curation.history.recording import Recorder, change_kind, change_record, text_subject
from curation.history.wording import counted
from curation.projects.models import Project, User
from models_ml.extraction.candidates import phrase_key
from models_ml.extraction.search import branch_seeds
from ontologies.errors import InputError
from ontologies.formats.phrases import MAX_LENGTH, Columns
from ontologies.formats.tables import Row, Table
from ontologies.lookup import terms_labelled, terms_with_id
from ontologies.models import Release
from ontologies.services import release_load

MARKS = change_kind("marks", "Seeds and ticks")
MOST_SEEDS = 1000


def seeds_add(*, project: Project, actor: User, texts: Sequence[str], origin: str = "") -> Change:
    seeds = {phrase_key(text): text for text in map(str.strip, texts) if text}
    if not seeds:
        raise InputError("Type a few example phrases, one on each line.")
    if len(seeds) > MOST_SEEDS or max(map(len, seeds.values())) > MAX_LENGTH:
        raise InputError(f"Give at most {MOST_SEEDS:,} seeds, of up to {MAX_LENGTH:,} characters.")
    with change_record(project=project, actor=actor, kind=MARKS) as record:
        _put(record, [Mark(sign=Sign.SEED, key=k, spellings=[text]) for k, text in seeds.items()])
        record.describe(f"Added {counted(len(seeds), 'seed')}{origin}")
    return record.change


def seeds_add_branch(*, project: Project, actor: User, release: Release, root: str) -> Change:
    """`root` is the id or the name of a term. Without one, the whole ontology serves."""
    found = root and (terms_with_id(release, root) or terms_labelled(release, root, limit=1))
    if root and not found:
        raise InputError(f"{release} has no term with the name or id “{root}”.")
    if (index := index_load(project)) is None:
        raise InputError("The documents are still being read. Try again when that is done.")
    terms = list(release_load(release).branch(found[0].key if found else ""))
    texts = branch_seeds(terms, index.candidates)
    return seeds_add(
        project=project, actor=actor, texts=texts, origin=f" from {found[0] if found else release}"
    )


def mark_set(*, project: Project, actor: User, mark: Mark, request_id: UUID | None) -> Change:
    """Take an unsaved tick or cross."""
    with change_record(project=project, actor=actor, kind=MARKS, request_id=request_id) as record:
        mark.key = phrase_key(str(mark))
        _put(record, [mark])
        record.describe(f"{'Ticked' if mark.sign == Sign.TICK else 'Crossed out'} “{mark}”")
    return record.change


def mark_remove(*, mark: Mark, actor: User) -> Change:
    with change_record(project=mark.project, actor=actor, kind=MARKS) as record:
        record.update(Mark.objects.filter(pk=mark.pk), live=False)
        record.writes([_subject(mark.project, mark.key)])
        record.describe(f"Took back the {mark.sign} “{mark}”")
    return record.change


def ripe_marks(project: Project, findings: Findings) -> list[list[str]]:
    """Return the spellings of the ticked phrases and the seeds that the project lacks."""
    marks = project.marks.filter(live=True).exclude(sign=Sign.CROSS).order_by("pk")
    held = set(findings.held)
    ripe = (spellings_of(mark, findings.seeds) for mark in marks if mark.key not in held)
    return list({phrase_key(each[0]): each for each in ripe if each}.values())


@transaction.atomic
def marks_harvest(*, project: Project, actor: User) -> Change:
    findings, own = Findings.objects.filter(project=project).first(), phrase_keys(project)
    ripe = ripe_marks(project, findings or Findings())
    if not (ripe := [each for each in ripe if own.isdisjoint(map(phrase_key, each))]):
        raise InputError("There is nothing new to add. Tick some phrases first.")
    found, rows = index.candidates if (index := index_load(project)) else None, []
    for line, (text, *others) in enumerate(ripe, 2):
        # A job counts them exactly. Until then, the queues can go by this.
        count = found.counts[list(set(found.find([text, *others])))].sum() if found else 1
        rows.append(Row(line, (text, str(count), BETWEEN_SPELLINGS.join(others))))
    table = Table(name="the documents", header=("phrase", "mentions", "also spelt"), rows=rows)
    plan = plan_import(project, table, Columns(phrase=0, count=1), for_review=True)
    change = phrases_import(project=project, actor=actor, plan=plan)
    Harvest.objects.create(source=project.sources.latest("pk"))
    return change


def _put(record: Recorder, marks: list[Mark]) -> None:
    project = record.change.project
    record.update(project.marks.filter(live=True, key__in=[mark.key for mark in marks]), live=False)
    for mark in marks:
        mark.project = project
    record.publish(Mark, (mark.pk for mark in Mark.objects.bulk_create(marks)))
    record.writes(_subject(project, mark.key) for mark in marks)


def _subject(project: Project, key: str) -> str:
    return text_subject("mark", project, key)
