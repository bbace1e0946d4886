"""Retrain a target's model, on request or after enough new decisions."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction

from curation.alignment.examples import all_texts, decided_count, examples_of
from curation.alignment.loaded import index_of, ready_encoder
from curation.alignment.models import ModelVersion, Target
from curation.alignment.rankers import PaperRanker, weights_of
from curation.alignment.starting import latest_job, refinement_start, target_job_start
from curation.alignment.versions import version_add, versions_prune
from curation.jobs.models import Job, Queue
from curation.jobs.running import Run, job_handler
from curation.projects.encoders import encoder_from
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.training import Model, Training
from models_ml.alignment.learning.trial import Trial, first_hits, hold_back
from ontologies.errors import InputError

# Retraining waits for this many new decisions, or for this share of the earlier ones if more.
NEW_DECISIONS, NEW_SHARE = 50, 0.25


def training_start(target: Target) -> Job:
    if (in_use := ModelVersion.objects.in_use(target)) is None:
        raise InputError("There is no model to retrain yet: the first one is not ready.")
    arguments = {"setup": [target.setup, in_use.source], "decisions": decided_count(target)}
    return target_job_start(train_model, target, "Training a model", Queue.TRAINING, **arguments)


def training_start_if_due(target: Target) -> None:
    latest = last_training(target)
    is_idle = ModelVersion.objects.in_use(target) and not (latest and latest.is_active)
    if is_idle and decided_count(target) >= decisions_due(target):
        training_start(target)


def last_training(target: Target) -> Job | None:
    job, in_use = latest_job(target, train_model.__name__), ModelVersion.objects.in_use(target)
    is_ours = job and in_use and job.arguments["setup"] == [target.setup, in_use.source]
    return job if is_ours else None


def decisions_due(target: Target) -> int:
    """A training that failed or was cancelled counts too, or it would start again at once."""
    if job := last_training(target):
        earlier = int(job.arguments["decisions"])
        return earlier + max(NEW_DECISIONS, int(NEW_SHARE * earlier))
    return 0 if target.tunes and not target.method else NEW_DECISIONS


@job_handler
def train_model(run: Run, target_id: int, **occasion: Any) -> str:
    target = Target.objects.get(pk=target_id)
    present = ModelVersion.objects.in_use(target)
    if present is None or not target.live:
        return "The settings changed before the training began."
    index, examples = index_of(target), list(examples_of(target).values())
    train = _train_paper_method if present.method else _train_default
    trial, fields, tuned = train(run, target, index, present, examples)
    with transaction.atomic():
        run.step("Saving the model")  # It stops here if it has been cancelled.
        target.project.lock()
        if ModelVersion.objects.in_use(Target.objects.get(pk=target_id)) != present:
            note = "The model in use changed during the training, so the new one was dropped."
        elif all(getattr(present, name) == fields[name] for name in fields.keys() - {"crowd"}):
            note = "Training found nothing to change."
        else:
            note = trial.verdict
            fields |= {"source": present.source, "method": present.method}
            version_add(target, takes_over=trial.won, note=note, decisions=len(examples), **fields)
            if trial.won:
                refinement_start(target)
    if tuned:
        versions_prune(target, index, keep=tuned[0], made=tuned)
    return note


Trained = tuple[Trial, dict[str, Any], list[str]]  # With the version's fields, and tuned folders.


def _train_default(
    run: Run, target: Target, index: TermIndex, present: ModelVersion, examples: list[Example]
) -> Trained:
    run.step("Loading the model")
    base, groups = encoder_from(present.source), all_texts(target)
    index.add_vectors(base, run.stage("Reading the ontology’s terms"))
    training = Training(
        index=index,
        groups=groups,
        examples=examples,
        level=target.level,
        cache=settings.CACHE_FOLDER,
        stages=run.stage,
    )
    rival = Model(ready_encoder(index, present) or base, weights_of(present))
    outcome = training.run(rival, base, tune=target.tunes)
    encoder, weights = outcome.model
    fields = {
        "tuned": encoder.name if encoder and target.tunes else "",
        "weights": asdict(weights) if weights else None,
        "crowd": outcome.crowd.pack(),
        "surveyed": len(groups),
    }
    return outcome.trial, fields, [encoder.name for encoder in outcome.tuned]


def _train_paper_method(
    run: Run, target: Target, index: TermIndex, present: ModelVersion, examples: list[Example]
) -> Trained:
    lessons = [
        [list(each.phrases), list(each.matches)] for each in sorted(examples) if each.matches
    ]
    judged = hold_back(examples)[1]
    hidden, scores = {each.phrases for each in judged}, []
    # A method is fitted afresh each time, so both sides can be made to forget the same decisions.
    for known in (lessons, present.lessons):
        taught = [lesson for lesson in known if tuple(lesson[0]) not in hidden]
        version = ModelVersion(number=0, method=present.method, lessons=taught)
        method = PaperRanker(target, index, version, run.stage("Fitting the method")).method
        ranked = method.rank([each.phrases for each in judged], top=1, level=target.level)
        scores.append(first_hits(index, target.level, judged, ranked))
    return Trial(*scores), {"lessons": lessons}, []
