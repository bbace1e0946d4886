"""Compare the stored ontologies with a project's phrases, and keep the result until they change."""

import hashlib
from collections.abc import Sequence

from django.db.models import Count, Max, Q, Sum

from curation.alignment.loaded import index_of
from curation.alignment.models import Fit, Target
from curation.concepts.models import Group, Phrase
from curation.jobs.models import Job, Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from curation.projects.encoders import encoder_or_fault
from curation.projects.models import Project, User
from models_ml.alignment.coverage import METHOD, PHRASES_PER_GROUP, Sampled, coverage, draw
from models_ml.text.encoders import Encoder
from models_ml.text.sources import choose_source
from ontologies.models import Release, ReleaseQuerySet


def releases_offered(project: Project, user: User) -> ReleaseQuerySet:
    """Return what the user imported, and what this project aligns with."""
    own = Release.objects.visible_to(user).values("pk")
    return Release.objects.filter(Q(pk__in=own) | Q(pk__in=project.targets.values("release")))


def phrases_stamp(project: Project) -> str:
    """Differs whenever the phrases, their counts or their groups do."""
    loose = Phrase.objects.of(project).filter(group=None)
    facts = (
        METHOD,
        project.groups.aggregate(Max("revision")),
        loose.aggregate(Count("pk"), Sum("pk"), Sum("count")),
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def fits_ranked(project: Project, releases: Sequence[Release]) -> list[Fit]:
    """Return the best first, or none until all are known: the order never changes on screen."""
    current = project.fits.filter(release__in=releases, stamp=phrases_stamp(project))
    fits = list(current.select_related("release").order_by("-release"))
    if len(fits) < len(releases) or len({fit.by_spelling for fit in fits}) > 1:
        return []
    # Of two that show the same share, the smaller has fewer wrong terms to offer.
    return sorted(fits, key=lambda fit: (-round(fit.coverage["share"], 2), fit.release.live_count))


def comparison_latest(project: Project, user: User) -> Job | None:
    jobs = project.jobs.filter(kind=compare_ontologies.__name__, subject=_subject(project, user))
    return jobs.order_by("-pk").first()


def comparison_start(project: Project, user: User) -> Job:
    return job_start(
        compare_ontologies,
        project=project,
        subject=_subject(project, user),
        title="Comparing ontologies",
        queue=Queue.SHORT,
        user_id=user.pk,
    )


def comparison_retry(project: Project, user: User) -> Job:
    """Compare whatever failed, was cancelled or lacked the encoder."""
    project.fits.filter(by_spelling=True).delete()
    return comparison_start(project, user)


@job_handler
def compare_ontologies(run: Run, user_id: int) -> None:
    project = run.job.project
    stamp = phrases_stamp(project)  # First, so that a change meanwhile outdates the result.
    if not (sample := _sample(project)):
        return
    run.step("Loading the model")
    encoder = _encoder(sample)
    # Shares by spelling and by meaning cannot be ranked together.
    known = project.fits.filter(stamp=stamp, by_spelling=encoder is None).values("release")
    offered = releases_offered(project, User.objects.get(pk=user_id))
    waiting = list(offered.filter(live_count__gt=0).exclude(pk__in=known))
    for place, release in enumerate(waiting, 1):
        # The whole project sees the tray, so it names no one's ontologies.
        progress = run.stage(f"Ontology {place} of {len(waiting)}")
        found = coverage(index_of(Target(release=release)), encoder, sample, progress)
        fields = {"stamp": stamp, "by_spelling": encoder is None, "coverage": found}
        project.fits.update_or_create(release=release, defaults=fields)


def _sample(project: Project) -> list[Sampled]:
    """An ungrouped phrase counts as a group of one."""
    phrases = Phrase.objects.filter(live=True).by_mentions()
    groups = Group.objects.of(project).filter(size__gt=0).by_mentions()
    grouped = list(groups.values_list("pk", "mentions"))
    loose = list(phrases.filter(project=project, group=None).values_list("text", "count"))
    sample = []
    for place, weight in draw([mentions for _, mentions in (*grouped, *loose)]).items():
        if place >= len(grouped):
            sample.append(Sampled([loose[place - len(grouped)][0]], weight))
            continue
        members = phrases.filter(group=grouped[place][0]).values_list("text", flat=True)
        if texts := list(members[:PHRASES_PER_GROUP]):  # It may have been emptied just now.
            sample.append(Sampled(texts, weight))
    return sample


def _encoder(sample: Sequence[Sampled]) -> Encoder | None:
    """The phrases alone choose it, so that one measure serves every ontology."""
    texts = [text for group in sample for text in group.phrases]
    return encoder_or_fault(choose_source(texts, []))[0]


def _subject(project: Project, user: User) -> str:
    return f"fits:{project.pk}:{user.pk}"
