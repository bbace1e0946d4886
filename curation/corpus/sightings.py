"""Count the project's phrases in its documents, and keep a few snippets of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.db import transaction
from django.dispatch import receiver

from curation.concepts.import_plan import imports_subject
from curation.concepts.models import Phrase, SourceRow, SourceRowQuerySet
from curation.concepts.tallies import retally
from curation.corpus.finding import corpus_job_start
from curation.corpus.models import (
    BETWEEN_SPELLINGS,
    Document,
    Findings,
    Harvest,
    Passage,
    Sighting,
    documents_subject,
)
from curation.history.models import Change
from curation.history.recording import changed, last_change, last_write
from curation.jobs.models import Queue
from curation.jobs.running import Run, job_handler
from curation.projects.models import Project
from models_ml.extraction.mentions import Matcher, Mention, snippet
from ontologies.batches import batches

SNIPPETS = 3


class Snippet(NamedTuple):
    document: int
    before: str
    words: str
    after: str


class Sighted(NamedTuple):
    mentions: int
    snippets: list[Snippet]


class Scan:
    """A pass over all documents. A phrase within a longer one is not a mention."""

    def __init__(self, project: Project) -> None:
        self.phrases = list(Phrase.objects.of(project).order_by("pk").only("text", "group"))
        self._spelt = [(phrase, phrase.text) for phrase in self.phrases]
        known = {phrase.pk: phrase for phrase in self.phrases}
        for pk, cells in harvested_rows(project).values_list("phrase", "cells"):
            others = filter(None, cells[-1].split(BETWEEN_SPELLINGS)) if pk in known else ()
            self._spelt += [(known[pk], spelling) for spelling in others]
        self._matcher = Matcher([spelling for _, spelling in self._spelt])
        self.passages = Passage.objects.of(project)

    def __iter__(self) -> Iterator[tuple[Passage, list[Mention]]]:
        for passage in self.passages.select_related("document").stream() if self.phrases else ():
            yield passage, list(self._matcher.mentions(passage.text))

    def owners(self, pattern: int) -> list[Phrase]:
        return list(dict.fromkeys(self._spelt[at][0] for at in self._matcher.owners[pattern]))


def harvested_rows(project: Project) -> SourceRowQuerySet:
    sources = Harvest.objects.filter(source__project=project).values("source")
    return SourceRow.objects.filter(source__in=sources)


@receiver(changed)
def count_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith(("documents:", "imports:")) for key in written):
        counting_start_if_due(change.project)


def counting_start_if_due(project: Project) -> None:
    counted = Findings.objects.filter(project=project).values_list("counted", flat=True).first()
    changed_at = max(map(last_write, (documents_subject(project), imports_subject(project))))
    if (counted or 0) < changed_at and project.documents.exists() and project.phrases.exists():
        corpus_job_start(count_mentions, project, "Counting mentions", Queue.SHORT)


@job_handler
def count_mentions(run: Run) -> None:
    project = run.job.project
    known = last_change(project)
    scan, counts, snippets = Scan(project), Counter[int](), defaultdict[int, list[Snippet]](list)
    total = scan.passages.count()
    for done, (passage, mentions) in enumerate(scan):
        run.progress(done, total)
        counts.update(mention.pattern for mention in mentions)
        for pattern, mention in {each.pattern: each for each in reversed(mentions)}.items():
            if len(snippets[pattern]) < SNIPPETS:
                snippets[pattern].append(
                    Snippet(passage.document_id, *snippet(passage.text, mention))
                )
    sightings: dict[int, Sighting] = {}
    for pattern, count in counts.most_common():
        for phrase in (alike := scan.owners(pattern)):
            first = Sighting(
                phrase=phrase, shared=alike[0].pk, mentions=0, snippets=snippets[pattern]
            )
            sightings.setdefault(phrase.pk, first).mentions += count
    _store(project, list(sightings.values()))
    Findings.objects.update_or_create(project=project, defaults={"counted": known})


@transaction.atomic
def _store(project: Project, sightings: list[Sighting]) -> None:
    project.lock()
    Sighting.objects.filter(phrase__project=project).delete()
    Sighting.objects.bulk_create(sightings, 2000)
    counts = {each.phrase_id: each.mentions for each in sightings}
    rows = harvested_rows(project).select_related("phrase")
    stale = [row for row in rows if row.count != counts.get(row.phrase_id, 0)]
    for row in stale:
        row.count = counts.get(row.phrase_id, 0)
    SourceRow.objects.bulk_update(stale, ["count"], 500)
    groups = {row.phrase.group_id for row in stale if row.phrase.group_id}
    retally(groups, [row.phrase_id for row in stale])


def mentions_by_group(project: Project) -> dict[int | None, dict[int, int]]:
    """Return each group's counts by spelling, so that those of several can be joined as sets."""
    found: dict[int | None, dict[int, int]] = defaultdict(dict)
    sightings = Sighting.objects.filter(phrase__project=project, phrase__live=True)
    for group, shared, count in sightings.values_list("phrase__group", "shared", "mentions"):
        found[group][shared] = count
    return found


def snippets_of(phrase_ids: Iterable[int], most: int) -> Sighted:
    """Return how often some phrases are mentioned, and snippets of the commonest."""
    found = [s for ids in batches(phrase_ids) for s in Sighting.objects.filter(phrase__in=ids)]
    found = sorted({each.shared: each for each in found}.values(), key=lambda each: -each.mentions)
    turns = (each.snippets[turn : turn + 1] for turn in range(SNIPPETS) for each in found[:most])
    snippets = [Snippet(*each) for some in turns for each in some]
    live = Document.objects.filter(pk__in=[each.document for each in snippets], live=True)
    kept = set(live.values_list("pk", flat=True))
    return Sighted(
        sum(each.mentions for each in found), [s for s in snippets if s.document in kept][:most]
    )
