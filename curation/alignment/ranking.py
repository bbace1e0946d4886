"""Keep every group's candidates current: quickly first, then as well as possible."""

from typing import Any

from django.dispatch import receiver

from curation.alignment import status
from curation.alignment.examples import all_texts, flattened
from curation.alignment.loaded import index_of, ready_encoder, source_of
from curation.alignment.models import ModelVersion, Target
from curation.alignment.ordering import usefulness_renew
from curation.alignment.rankers import DefaultRanker, GroupRanker, PaperRanker
from curation.alignment.rankings import rankings_renew
from curation.alignment.starting import refinement_start, stopped_refinement, target_job_start
from curation.alignment.training import training_start_if_due
from curation.alignment.versions import (
    rankings_outdate,
    version_add,
    version_has_files,
    versions_lose,
)
from curation.concepts.models import Group, GroupQuerySet
from curation.concepts.tallies import GROUP_SUBJECTS
from curation.history.models import Change
from curation.history.recording import changed, last_change
from curation.jobs.models import Queue
from curation.jobs.running import Run, job_handler
from curation.projects.encoders import encoder_from
from models_ml.alignment.index import TermIndex
from models_ml.alignment.ranker import Ranker
from models_ml.text.sources import choose_source

QUICK_GROUPS = 2000  # More are ranked by spelling first.
SURVEY_DRIFT = 0.1


@receiver(changed)
def rank_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith("documents:") for key in written):  # The paper's methods train on them.
        for target in Target.objects.of(change.project).exclude(method=""):
            rankings_outdate(target)
            refinement_start(target)
    if any(key.startswith((*GROUP_SUBJECTS, "target:", "options:")) for key in written):
        for target in Target.objects.of(change.project):
            if target.subject in written or f"options:{target.pk}" in written:
                rankings_outdate(target)  # A model that comes back has missed what was decided.
            ranking_start(target)


def ranking_start(target: Target) -> None:
    target_job_start(rank_groups, target, "Finding candidates", Queue.SHORT)


def ranking_retry(target: Target) -> None:
    """Rank again whatever failed, was cancelled or lacked the encoder."""
    target.rankings.filter(failed=True).delete()
    ranking_start(target)
    refinement_start(target)


def quick_ranker(target: Target, index: TermIndex, *, groups: int = 0) -> DefaultRanker:
    """Return the best ranker that can answer at once."""
    version = ModelVersion.objects.in_use(target)
    encoder = ready_encoder(index, version)
    if version and not (encoder or version.method or stopped_refinement(target)):
        rankings_outdate(target)  # The cache has been lost.
        refinement_start(target)
    if encoder and groups <= QUICK_GROUPS:
        return DefaultRanker(target, index, version, encoder)
    return DefaultRanker(target, index, None, None)


@job_handler
def rank_groups(run: Run, target_id: int) -> None:
    target = Target.objects.get(pk=target_id)
    run.step("Indexing the ontology")
    index, waiting = index_of(target), _ids(status.unranked(target))
    ranker = quick_ranker(target, index, groups=len(waiting))
    rankings_renew(target, waiting, ranker, run.stage("Ranking groups"))
    version = ModelVersion.objects.in_use(target)
    is_due = not version or _has_drifted(target, version) or _outdated(target, version).exists()
    if is_due and not stopped_refinement(target):
        refinement_start(target)


@job_handler
def refine_rankings(run: Run, target_id: int) -> None:
    target = Target.objects.get(pk=target_id)
    run.step("Loading the model")
    index = index_of(target)
    version = ModelVersion.objects.in_use(target)
    if version and not version_has_files(index, version):
        versions_lose(target, version)
        version = ModelVersion.objects.in_use(target)
    ranker: GroupRanker | None = None
    if target.method:
        version = version or version_add(target, method=target.method)
    else:
        version, ranker = _default_model(run, target, index, version)
    if _outdated(target, version).exists():
        ranker = ranker or PaperRanker(target, index, version, run.stage("Fitting the method"))
        waiting = _ids(_outdated(target, version))  # Fitting takes long enough for more to come.
        rankings_renew(target, waiting, ranker, run.stage("Ranking groups"))
    usefulness_renew(target)
    training_start_if_due(target)


def _default_model(
    run: Run, target: Target, index: TermIndex, version: ModelVersion | None
) -> tuple[ModelVersion, DefaultRanker]:
    """Have the model in use, or a first one, know the ontology and the project as they are."""
    groups = all_texts(target)
    source = target.encoder or choose_source(flattened(groups), index.name_texts)
    if version and version.source != source:  # Phrases in another language have come.
        version = None
    encoder = encoder_from(source_of(version) if version else source)
    index.add_vectors(encoder, run.stage("Reading the ontology’s terms"))
    if version is None or _has_drifted(target, version):
        ranker = Ranker(index, encoder)
        crowd = ranker.survey(ranker.votes(groups, progress=run.stage("Reading the groups")))
        latest = last_change(target.project)
        survey = {"crowd": crowd.pack(), "surveyed": len(groups), "ranks_from": latest}
        version = version or version_add(target, source=source)
        ModelVersion.objects.filter(pk=version.pk).update(**survey)
        version.refresh_from_db()
    return version, DefaultRanker(target, index, version, encoder)


def _has_drifted(target: Target, version: ModelVersion) -> bool:
    drift = abs(Group.objects.of(target.project).count() - version.surveyed)
    return not version.method and drift > SURVEY_DRIFT * version.surveyed


def _outdated(target: Target, version: ModelVersion) -> GroupQuerySet:
    return status.unranked(target, version=version.tag, known__gte=version.ranks_from)


def _ids(groups: GroupQuerySet) -> list[int]:
    return list(groups.by_mentions().values_list("pk", flat=True))
