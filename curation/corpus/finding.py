"""Keep the proposed phrases in step with the documents, the seeds, and each tick and cross."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.dispatch import receiver

from curation.concepts.models import Phrase
from curation.corpus.index import index_build, index_load, index_stamp
from curation.corpus.models import Document, Findings, Mark, Passage, Sign
from curation.history.models import Change
from curation.history.recording import changed, last_change
from curation.jobs.models import UNLISTED, Queue
from curation.jobs.running import Handler, Run, job_handler
from curation.jobs.services import job_start
from curation.projects.derived import derived_file
from curation.projects.encoders import encoder_or_fault
from curation.projects.models import Project
from models_ml.calibration import calibrated
from models_ml.extraction.candidates import phrase_key
from models_ml.extraction.search import Search, absent_seeds
from models_ml.progress import Progress
from models_ml.storage import Integers
from models_ml.text.sources import choose_source

PROPOSED = 300
SEARCHES_KEPT = 2


class _Loaded(NamedTuple):
    stamp: tuple[int, Sequence[str]]  # Of the documents, and the seeds.
    passages: Integers
    search: Search
    seeds: dict[str, list[str]]
    fault: str


_loaded: dict[str, _Loaded] = {}


@receiver(changed)
def find_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith(("documents:", "mark:", "imports:")) for key in written):
        finding_start(change.project)


def finding_start(project: Project) -> None:
    if Document.objects.of(project).exists():
        corpus_job_start(propose_phrases, project)


def phrase_keys(project: Project) -> set[str]:
    return set(map(phrase_key, Phrase.objects.of(project).values_list("text", flat=True)))


def spellings_of(mark: Mark, seeds: dict[str, list[str]]) -> list[str]:
    """A seed goes by how the documents write it, and has no spelling until it is found there."""
    return seeds.get(str(mark), []) if mark.sign == Sign.SEED else list(mark.spellings)


def corpus_job_start(
    handler: Handler, project: Project, title: str = UNLISTED, queue: Queue = Queue.SHORT
) -> None:
    job_start(handler, project=project, subject=f"corpus:{project.pk}", title=title, queue=queue)


@job_handler
def index_documents(run: Run) -> None:
    project = run.job.project
    if not index_load(project):
        index_build(project, run.stage)
    _load(project, run.stage("Reading the phrases"))  # The vectors then wait in the cache.
    _loaded.clear()
    finding_start(project)


@job_handler
def propose_phrases(run: Run) -> None:
    project = run.job.project
    known = last_change(project)
    if (loaded := _load(project, run.progress)) is None:
        corpus_job_start(index_documents, project, "Finding phrases", Queue.LONG)
        return
    marks = list(project.marks.filter(live=True).order_by("pk"))
    wanted = [str(mark) for mark in marks if mark.sign != Sign.CROSS]
    unwanted = [str(mark) for mark in marks if mark.sign == Sign.CROSS]
    own = phrase_keys(project)
    found = loaded.search.propose(wanted, unwanted, own, PROPOSED)
    verdicts = [(mark.score, mark.sign == Sign.TICK) for mark in marks if mark.score is not None]
    confidences = calibrated([each.score for each in found], verdicts)
    proposals = [
        each._asdict()
        | {
            "key": phrase_key(each.spellings[0]),
            "confidence": confidence,
            "places": loaded.passages[each.places].tolist(),
        }
        for each, confidence in zip(found, confidences, strict=True)
    ]
    facts = {"known": known, "proposals": proposals, "seeds": loaded.seeds, "fault": loaded.fault}
    facts["held"] = [
        mark.key
        for mark in marks
        if not own.isdisjoint(map(phrase_key, spellings_of(mark, loaded.seeds)))
    ]
    Findings.objects.update_or_create(project=project, defaults=facts)


def _load(project: Project, progress: Progress) -> _Loaded | None:
    seeds = [str(mark) for mark in project.marks.filter(live=True, sign=Sign.SEED).order_by("pk")]
    stamp, held = (index_stamp(project), seeds), _loaded.get(project.uuid.hex)
    if held and held.stamp == stamp and derived_file(project, "candidates").exists():
        return held
    if (index := index_load(project)) is None:
        return None
    found = index.candidates
    encoder, fault = encoder_or_fault(choose_source(found.texts, []))
    search = Search(found, seeds, encoder, derived_file(project, "candidate-vectors"), progress)
    texts = Passage.objects.of(project).values_list("text", flat=True).iterator(500)
    absent = absent_seeds([seed for seed in seeds if not found.find([seed])], texts)
    spelt = {
        seed: [] if seed in absent else spellings or [seed]
        for seed, spellings in zip(seeds, search.spellings(seeds), strict=True)
    }
    _loaded[project.uuid.hex] = held = _Loaded(stamp, index.passages, search, spelt, fault)
    for old in list(_loaded)[:-SEARCHES_KEPT]:
        _loaded.pop(old, None)
    return held
