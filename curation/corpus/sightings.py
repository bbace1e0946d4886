"""Count the project's phrases in its documents, and keep a few snippets of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.db import transaction
from django.dispatch import receiver

from curation.concepts.models import Phrase, SourceRow
from curation.concepts.tallies import retally
from curation.corpus.finding import corpus_job_start
from curation.corpus.models import Document, Harvest, Passage, Sighting
from curation.history.models import Change
from curation.history.recording import changed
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
        self._matcher = Matcher([phrase.text for phrase in self.phrases])
        self.passages = Passage.objects.of(project)

    def __iter__(self) -> Iterator[tuple[Passage, list[Mention]]]:
        for passage in (
            self.passages.select_related("document").iterator(500) if self.phrases else ()
        ):
            yield passage, list(self._matcher.mentions(passage.text))

    def owners(self, pattern: int) -> list[Phrase]:
        """Of phrases that are spelt alike, the first in each group stands for the others."""
        alike = (self.phrases[at] for at in reversed(self._matcher.owners[pattern]))
        return list({phrase.group_id: phrase for phrase in alike}.values())


@receiver(changed)
def count_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith(("documents:", "imports:")) for key in written):
        project = change.project
        if project.documents.exists() and project.phrases.exists():
            corpus_job_start(count_mentions, project, "Counting mentions", Queue.SHORT)


@job_handler
def count_mentions(run: Run) -> None:
    project = run.job.project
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
    sightings = [
        Sighting(phrase=phrase, mentions=count, snippets=snippets[pattern])
        for pattern, count in counts.items()
        for phrase in scan.owners(pattern)
    ]
    _store(project, sightings)


@transaction.atomic
def _store(project: Project, sightings: list[Sighting]) -> None:
    project.lock()
    Sighting.objects.filter(phrase__project=project).delete()
    Sighting.objects.bulk_create(sightings, 2000)
    counts = {each.phrase_id: each.mentions for each in sightings}
    rows = SourceRow.objects.filter(
        source__in=Harvest.objects.values("source"), phrase__project=project
    )
    stale = [
        row for row in rows.select_related("phrase") if row.count != counts.get(row.phrase_id, 0)
    ]
    for row in stale:
        row.count = counts.get(row.phrase_id, 0)
    SourceRow.objects.bulk_update(stale, ["count"], 500)
    groups = {row.phrase.group_id for row in stale if row.phrase.group_id}
    retally(groups, [row.phrase_id for row in stale])


def snippets_of(phrase_ids: Iterable[int], most: int) -> Sighted:
    """Return how often some phrases are mentioned, and snippets of the commonest."""
    found = [s for ids in batches(phrase_ids) for s in Sighting.objects.filter(phrase__in=ids)]
    found.sort(key=lambda each: -each.mentions)
    turns = (each.snippets[turn : turn + 1] for turn in range(SNIPPETS) for each in found[:most])
    snippets = [Snippet(*each) for some in turns for each in some]
    live = Document.objects.filter(pk__in=[each.document for each in snippets], live=True)
    kept = set(live.values_list("pk", flat=True))
    return Sighted(
        sum(each.mentions for each in found), [s for s in snippets if s.document in kept][:most]
    )
