"""Add documents to a project, and remove them."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from django.core.files import File
from django.db import transaction
from django.db.models import Sum
from django.urls import reverse

from curation.corpus.models import Batch, Document, DocumentQuerySet, Passage, documents_subject
from curation.history.models import Change
from curation.history.recording import change_kind, change_record
from curation.history.wording import counted
from curation.jobs.models import Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from curation.projects.models import Project, Upload, User
from curation.projects.services import upload_store
from models_ml.extraction.tokens import passages
from ontologies.batches import batches
from ontologies.errors import FormatError, InputError
from ontologies.formats import corpus

DOCUMENTS = change_kind("documents", "Documents")
MOST_CHARACTERS = 500_000_000
LONG_IMPORT_BYTES = 5 * 2**20
TRAINING_CHARACTERS = 10_000_000
SKIPS_KEPT = 500


def documents_import_start(
    *, project: Project, actor: User, files: Sequence["File[bytes]"]
) -> None:
    uploads = [str(upload_store(actor=actor, file=file).pk) for file in files]
    name = f"{files[0].name}" + f" and {counted(len(files) - 1, 'other file')}" * (len(files) > 1)
    job_start(
        import_documents,
        project=project,
        subject=f"batch:{(batch := project.batches.create(actor=actor, name=name)).pk}",
        title=f"Reading {name}",
        queue=Queue.LONG if sum(file.size for file in files) > LONG_IMPORT_BYTES else Queue.SHORT,
        batch_id=batch.pk,
        upload_ids=uploads,
    )


@job_handler
def import_documents(run: Run, batch_id: int, upload_ids: list[str]) -> None:
    """Documents are stored unseen, in short transactions, and then published together."""
    batch, uploads = Batch.objects.get(pk=batch_id), Upload.objects.filter(pk__in=upload_ids)
    if not batch.is_read:
        if uploads.count() < len(upload_ids):
            raise InputError("The uploaded files are gone. Add them again.")
        batch.documents.all().delete()  # What an attempt that was cut off has left.
        held, digests = Document.objects.of(batch.project), _digests(batch.project)
        room = MOST_CHARACTERS - held.aggregate(total=Sum("length", default=0))["total"]
        for found in batches(
            _read(run, batch, list(uploads.order_by("name")), digests.copy()), 500
        ):
            if (room := room - sum(len(each.text) for each, _ in found)) < 0:
                batch.documents.all().delete()
                raise InputError(f"A project holds at most {MOST_CHARACTERS:,} characters of text.")
            _store(batch, found)
        _publish(batch, digests)
    for upload in uploads:
        upload.delete()


def documents_remove(*, project: Project, actor: User, documents: DocumentQuerySet) -> Change:
    with change_record(project=project, actor=actor, kind=DOCUMENTS) as record:
        if not (count := documents.count()):
            raise InputError("These documents have been removed already.")
        what = f"the document {documents.get()}" if count == 1 else counted(count, "document")
        record.update(documents, live=False)
        record.writes([documents_subject(project)])
        record.describe(f"Removed {what}")
    return record.change


def corpus_sample(project: Project) -> list[str]:
    """Return the text that word vectors train on: all of it, or passages at even steps."""
    length = Document.objects.of(project).aggregate(total=Sum("length", default=0))["total"]
    texts = Passage.objects.of(project).values_list("text", flat=True).iterator(500)
    return list(islice(texts, 0, None, length // TRAINING_CHARACTERS + 1))


def _read(
    run: Run, batch: Batch, uploads: list[Upload], held: Counter[str]
) -> Iterator[tuple[corpus.Document, str]]:
    """Yield the new documents with their digests.

    Two rows that say the same are two documents, but each that the project has cancels one.
    """
    for done, upload in enumerate(uploads):
        for each in _documents_in(upload):
            run.progress(done, len(uploads))
            if isinstance(each, corpus.Skipped):
                batch.skipped_count += 1
                batch.skipped += [list(each)] * (batch.skipped_count <= SKIPS_KEPT)
            elif held[digest := hashlib.sha256(each.text.encode()).hexdigest()[:32]] > 0:
                held[digest] -= 1
                batch.repeated += 1
            else:
                yield each, digest


def _digests(project: Project) -> Counter[str]:
    return Counter(Document.objects.of(project).values_list("digest", flat=True))


def _documents_in(upload: Upload) -> Iterator[corpus.Document | corpus.Skipped]:
    try:
        yield from corpus.read_documents(upload.path, name=upload.name)
    except FormatError as error:
        yield corpus.Skipped(upload.name, str(error).removeprefix(f"{upload.name}: "))


def _store(batch: Batch, found: list[tuple[corpus.Document, str]]) -> None:
    documents = Document.objects.bulk_create(
        Document(
            project=batch.project, batch=batch, name=each.name, digest=digest, length=len(each.text)
        )
        for each, digest in found
    )
    pieces = (
        Passage(document=document, start=start, text=text)
        for document, (each, _) in zip(documents, found, strict=True)
        for start, text in passages(each.text)
    )
    for some in batches(pieces, 2000):
        Passage.objects.bulk_create(some)


@transaction.atomic
def _publish(batch: Batch, known: Counter[str]) -> None:
    project, batch.is_read = batch.project, True
    project.lock()
    meanwhile, ids = _digests(project) - known, []  # Another upload may have brought the same.
    for pk, digest in batch.documents.values_list("pk", "digest"):
        if meanwhile[digest] > 0:
            meanwhile[digest] -= 1
            batch.repeated += 1
        else:
            ids.append(pk)
    batch.save()
    if ids:
        with change_record(project=project, actor=batch.actor, kind=DOCUMENTS) as record:
            record.publish(Document, ids)
            record.writes([documents_subject(project)])
            link = reverse("corpus:documents", args=[project.pk])
            record.describe(f"Added {counted(len(ids), 'document')} from {batch}", link=link)
