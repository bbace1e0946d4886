"""Add model versions, put them in and out of use, and clear away the files of old ones."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from curation.alignment.loaded import ready_encoder
from curation.alignment.models import ModelVersion, Standing, Target
from curation.alignment.starting import refinement_start
from curation.history.recording import last_change
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.tuning import forget_tuned
from ontologies.errors import InputError

KEPT_VERSIONS = 3  # Each tuned one takes a few hundred megabytes.


@transaction.atomic
def version_add(target: Target, *, takes_over: bool = True, **fields: Any) -> ModelVersion:
    target.project.lock()
    if takes_over:
        in_use = target.versions.filter(setup=target.setup, standing=Standing.IN_USE)
        in_use.update(standing=Standing.REPLACED)
    return target.versions.create(
        number=(target.versions.aggregate(last=Max("number"))["last"] or 0) + 1,
        setup=target.setup,
        standing=Standing.IN_USE if takes_over else Standing.DECLINED,
        has_files=takes_over,
        **fields,
    )


@transaction.atomic
def version_roll_back(*, target: Target, number: int) -> ModelVersion:
    """Go back from the version that the user saw in use to the one before it."""
    target.project.lock()
    in_use, previous = ModelVersion.objects.in_use(target), ModelVersion.objects.previous(target)
    if in_use is None or in_use.number != number:
        raise InputError(f"Version {number} is no longer in use.")
    if previous is None:
        raise InputError("There is no earlier version to go back to.")
    _swap(target, in_use, previous, Standing.ROLLED_BACK)
    refinement_start(target)
    return previous


def rankings_outdate(target: Target) -> None:
    """Have the next refinement rank every group again."""
    ModelVersion.objects.suiting(target).update(ranks_from=last_change(target.project))


def version_has_files(index: TermIndex, version: ModelVersion) -> bool:
    """Anything but a tuned encoder can be made again on the spot."""
    return not version.tuned or ready_encoder(index, version) is not None


@transaction.atomic
def versions_lose(target: Target, version: ModelVersion) -> None:
    """The cache is gone. Fall back on the last untuned version, and have tuning start afresh."""
    tuned = ModelVersion.objects.suiting(target).exclude(tuned="")
    tuned.update(has_files=False)
    untuned = ModelVersion.objects.suiting(target).filter(source=version.source)
    _swap(target, version, untuned.filter(standing=Standing.REPLACED).first(), Standing.REPLACED)
    target.project.jobs.filter(subject=target.subject, arguments__has_key="setup").delete()


def versions_prune(target: Target, index: TermIndex, keep: str, made: list[str]) -> None:
    """Delete the tuned encoders that no recent version uses, among the target's and those made."""
    tuned = ModelVersion.objects.suiting(target).exclude(tuned__in=["", keep])
    old = [version for version in tuned[KEPT_VERSIONS:] if version.standing != Standing.IN_USE]
    ModelVersion.objects.filter(pk__in=[version.pk for version in old]).update(has_files=False)
    for name in {*made, *(version.tuned for version in old)} - {keep}:
        if not ModelVersion.objects.filter(tuned=name, has_files=True).exists():
            forget_tuned(index, settings.CACHE_FOLDER, name)


def _swap(target: Target, old: ModelVersion, new: ModelVersion | None, fate: Standing) -> None:
    target.versions.filter(pk=old.pk).update(standing=fate)
    if new:
        target.versions.filter(pk=new.pk).update(standing=Standing.IN_USE)
        rankings_outdate(target)
