"""Keep every group's candidates current: quickly first, then as well as possible."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from curation.alignment.models import Ranking, Stage, Target
from curation.alignment.rankers import encoder_downloaded, index_of, ready_encoder
from curation.alignment.status import unranked
from curation.concepts.models import Group, GroupQuerySet, Phrase
from curation.concepts.tallies import GROUP_SUBJECTS
from curation.history.models import Change
from curation.history.recording import changed
from curation.jobs.models import STOPPED, Job, Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.ranker import Ranker
from ontologies.batches import batches

logger = logging.getLogger(__name__)

FIRST_CHUNK, CHUNK = 20, 200  # The first is small, since a curator is waiting for it.
QUICK_DENSE_GROUPS = 2000
KEPT_VOTERS = 3


@receiver(changed)
def rank_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith((*GROUP_SUBJECTS, "target:")) for key in written):
        for target in Target.objects.of(change.project):
            ranking_start(target)


def ranking_start(target: Target) -> None:
    _start(rank_groups, target, "Finding candidates", Queue.SHORT)


def ranking_retry(target: Target) -> None:
    """Rank again whatever failed, was cancelled or lacked the encoder."""
    target.rankings.filter(failed=True).delete()
    ranking_start(target)
    _start_refining(target)


def stopped_refinement(target: Target) -> Job | None:
    """Return the job that failed, or was cancelled, before it could rank by meaning."""
    jobs = Job.objects.filter(kind=refine_rankings.__name__, subject=target.subject)
    latest = jobs.order_by("-pk").first()
    return latest if latest and latest.state in STOPPED else None


@job_handler
def rank_groups(run: Run, target_id: int) -> None:
    target = Target.objects.get(pk=target_id)
    run.step("Indexing the ontology")
    index = index_of(target)
    waiting = unranked(target)
    encoder = ready_encoder(index) if waiting.count() <= QUICK_DENSE_GROUPS else None
    _rank(run, target, waiting, Ranker(index, encoder), Stage.DENSE if encoder else Stage.LEXICAL)
    if not encoder and not stopped_refinement(target):
        _start_refining(target)


@job_handler
def refine_rankings(run: Run, target_id: int) -> None:
    target = Target.objects.get(pk=target_id)
    run.step("Loading the encoder")
    encoder, index = encoder_downloaded(), index_of(target)
    run.step("Reading the ontology’s terms")
    index.add_vectors(encoder, run.progress)
    ranker = Ranker(index, encoder)
    _rank(run, target, unranked(target, version=ranker.version), ranker, Stage.DENSE)


def _start_refining(target: Target) -> None:
    _start(refine_rankings, target, "Improving candidates", Queue.LONG)


def _start(handler: Any, target: Target, title: str, queue: Queue) -> None:
    job_start(
        handler,
        project=target.project,
        subject=target.subject,
        title=title,
        queue=queue,
        target_id=target.pk,
    )


def _rank(run: Run, target: Target, groups: GroupQuerySet, ranker: Ranker, stage: Stage) -> None:
    run.step("Ranking groups")
    ids = list(groups.by_mentions().values_list("pk", flat=True))
    done = 0
    for chunk in (ids[:FIRST_CHUNK], *batches(ids[FIRST_CHUNK:], CHUNK)):
        run.progress(done, len(ids))
        rankings = []
        for group, texts in _with_texts(chunk):
            ranking = Ranking(
                target=target,
                group=group,
                revision=group.revision,
                branch=target.branch,
                stage=stage,
                version=ranker.version,
            )
            rankings.append((ranking, texts))
        _fill(rankings, ranker)
        _store(target, [ranking for ranking, _ in rankings])
        done += len(chunk)


def _with_texts(ids: Sequence[int]) -> list[tuple[Group, list[str]]]:
    """A name may be a mere number, so it stands in only for a group without phrases."""
    groups = list(
        Group.objects.filter(pk__in=ids)
    )  # First, so no revision is newer than its texts.
    texts = defaultdict(list)
    phrases = Phrase.objects.filter(group__in=ids, live=True).order_by("pk")
    for group_id, text in phrases.values_list("group", "text"):
        texts[group_id].append(text)
    return [(group, texts[group.pk] or [group.name]) for group in groups]


def _fill(rankings: Sequence[tuple[Ranking, list[str]]], ranker: Ranker) -> None:
    """Rank groups together. If that fails, find out which of them are at fault."""
    try:
        results = ranker.rank([texts for _, texts in rankings])
    except Exception:
        if len(rankings) == 1:
            logger.exception("Ranking group %s failed", rankings[0][0].group_id)
            rankings[0][0].failed = True
        else:
            for alone in rankings:
                _fill([alone], ranker)
        return
    for (ranking, texts), candidates in zip(rankings, results, strict=True):
        ranking.candidates = [_stored(candidate, texts) for candidate in candidates]
        ranking.confidence = candidates[0].confidence if candidates else None


def _stored(candidate: Candidate, texts: list[str]) -> dict[str, Any]:
    voters = [texts[position] for position in candidate.voters[:KEPT_VOTERS]]
    return asdict(candidate) | {"votes": len(candidate.voters), "voters": voters}


@transaction.atomic
def _store(target: Target, rankings: Sequence[Ranking]) -> None:
    """Two jobs may rank one group at once. The newer revision wins, then the better stage."""
    target.project.lock()
    if not Target.objects.filter(pk=target.pk, branch=target.branch).exists():
        return
    stored = target.rankings.filter(
        group__in=[ranking.group_id for ranking in rankings], branch=target.branch, failed=False
    )
    held = {group: rest for group, *rest in stored.values_list("group", "revision", "stage")}
    Ranking.objects.bulk_create(
        [
            r
            for r in rankings
            if [r.revision, 0 if r.failed else r.stage] >= held.get(r.group_id, [])
        ],
        update_conflicts=True,
        unique_fields=["target", "group"],
        update_fields=[
            "revision",
            "branch",
            "stage",
            "version",
            "failed",
            "confidence",
            "candidates",
        ],
    )
