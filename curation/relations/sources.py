"""Choose the ontology that the model learns from beside the project's own examples."""

import math
from functools import lru_cache

from curation.alignment.fits import releases_offered
from curation.alignment.models import Target
from curation.concepts.models import IS_A, Statement
from curation.projects.models import Project, User
from curation.relations.models import Setup
from curation.relations.types import keys_by_spelling
from models_ml.relations.names import relation_key
from ontologies.models import Release
from ontologies.services import release_load
from ontologies.terms import Ontology

HIERARCHY_WEIGHT = 0.25  # Every ontology has one, so it tells little.
UNMEASURED_TARGET_FIT = 0.5


def sources_ranked(project: Project, user: User) -> list[tuple[Release, list[str]]]:
    """Return the best first, each with the names of the project's types that it uses too.

    An ontology counts by how often it uses those, and up to twice as much if it fits the project.
    """
    wanted = keys_by_spelling(project)
    has_hierarchy = Statement.objects.hierarchy(project).exists()
    targets = Target.objects.of(project).values_list("release", flat=True)
    fits = dict.fromkeys(targets, UNMEASURED_TARGET_FIT)
    fits |= dict(project.fits.values_list("release", "coverage__share"))
    scored = []
    for release in releases_offered(project, user).filter(live_count__gt=1).order_by("-pk"):
        shared = [
            each
            for each in release.relation_values.values()
            if each.uses and wanted.get(relation_key(each.label), IS_A) != IS_A
        ]
        score = sum(math.log1p(each.uses) for each in shared)
        score += has_hierarchy * HIERARCHY_WEIGHT * math.log1p(release.live_count)
        scored.append((score * (1 + fits.get(release.pk, 0)), release, shared))
    scored.sort(key=lambda entry: (-entry[0], -fits.get(entry[1].pk, 0)))
    return [(release, [each.label for each in shared]) for _, release, shared in scored]


def source_of(setup: Setup) -> Release | None:
    if not setup.suggests_source:
        return setup.source
    return next((release for release, _ in sources_ranked(setup.project, setup.user)), None)


def source_load(release: Release) -> Ontology:
    return _loaded(release, release.digest)


@lru_cache(1)
def _loaded(release: Release, digest: str) -> Ontology:
    return release_load(release)
