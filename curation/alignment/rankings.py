"""Rank groups a chunk at a time, and store their candidates."""

import logging
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from django.db import transaction

from curation.alignment.examples import texts_of
from curation.alignment.models import BY_SPELLING, ModelVersion, Ranking, Target
from curation.alignment.rankers import GroupRanker, Texts
from curation.alignment.rechecks import baselines_carry, rechecks_renew
from curation.concepts.models import Group
from curation.review.models import fingerprint
from models_ml.alignment.candidates import Candidate
from models_ml.progress import Progress
from ontologies.batches import batches

logger = logging.getLogger(__name__)

FIRST_CHUNK, CHUNK = 20, 300  # The first is small, since a curator is waiting for it.
KEPT_VOTERS = 3
RANKED_FIELDS = (
    *("revision", "scope", "version", "known", "failed"),
    *("term", "confidence", "has_warning", "vector", "candidates", "digest", "baseline"),
)
_CANDIDATE_FIELDS = [field.name for field in fields(Candidate)]


def rankings_renew(
    target: Target, ids: Sequence[int], ranker: GroupRanker, progress: Progress
) -> None:
    """Stop early if the ranker is no longer the target's: another job is then on its way."""
    done = 0
    for chunk in filter(None, (ids[:FIRST_CHUNK], *batches(ids[FIRST_CHUNK:], CHUNK))):
        progress(done, len(ids))
        groups = Group.objects.filter(pk__in=chunk)
        # Read first, so that no revision is newer than its texts.
        revisions = dict(groups.values_list("pk", "revision"))
        texts = texts_of(groups)
        rankings = _ranked(texts, ranker)
        for ranking in rankings:
            ranking.target, ranking.scope = target, target.scope
            ranking.revision = revisions[ranking.group_id]
            ranking.digest = fingerprint(sorted(set(texts[ranking.group_id])))
            ranking.version, ranking.known = ranker.tag, max(ranker.known, 0)
        if not _store(target, ranker.tag, rankings):
            return
        done += len(chunk)


def candidates_of(ranking: Ranking) -> list[Candidate]:
    """Return them without their voters, of whom only a few are stored."""
    stored = ({name: each[name] for name in _CANDIDATE_FIELDS} for each in ranking.candidates)
    return [replace(Candidate(**each), voters=()) for each in stored]


def evidence_of(candidate: Candidate, texts: Sequence[str] = ()) -> dict[str, Any]:
    voters = [texts[position] for position in candidate.voters[:KEPT_VOTERS]]
    facts = {name: getattr(candidate, name) for name in _CANDIDATE_FIELDS}
    return facts | {"votes": len(candidate.voters), "voters": voters}


def _ranked(texts: Texts, ranker: GroupRanker) -> list[Ranking]:
    """Rank groups together. If that fails, find out which of them are at fault."""
    try:
        results = ranker.rank(texts)
    except Exception:
        if len(texts) > 1:
            return [each for group in texts for each in _ranked({group: texts[group]}, ranker)]
        logger.exception("Ranking group %s failed", *texts)
        return [Ranking(group_id=group, failed=True) for group in texts]
    rankings = []
    for group, (candidates, vector) in zip(texts, results, strict=True):
        stored = [evidence_of(candidate, texts[group]) for candidate in candidates]
        rankings.append(ranking := Ranking(group_id=group, vector=vector, candidates=stored))
        for first in candidates[:1]:
            ranking.term, ranking.confidence = first.term_id, first.confidence
            ranking.has_warning = bool(first.clashes or first.ambiguous)
    return rankings


@transaction.atomic
def _store(target: Target, tag: str, rankings: Sequence[Ranking]) -> bool:
    """Several jobs may rank one group at once. The best informed result wins."""
    target.project.lock()
    now = Target.objects.get(pk=target.pk)
    in_use = ModelVersion.objects.in_use(now)
    if now.scope != target.scope or tag not in (BY_SPELLING, in_use and in_use.tag):
        return False

    def merit(revision: int, version: str, known: int) -> tuple[int, bool, bool, int]:
        return revision, version != BY_SPELLING, version == tag, known

    stored = target.rankings.filter(
        group__in=[ranking.group_id for ranking in rankings], scope=target.scope, failed=False
    )
    rows = stored.values_list("group", "revision", "version", "known")
    held = {row[0]: merit(*row[1:]) for row in rows}
    baselines_carry(target, rankings)
    Ranking.objects.bulk_create(
        [
            r
            for r in rankings
            if ((r.revision,) if r.failed else merit(r.revision, tag, r.known))
            >= held.get(r.group_id, ())
        ],
        update_conflicts=True,
        unique_fields=["target", "group"],
        update_fields=RANKED_FIELDS,
    )
    rechecks_renew(target, [ranking.group_id for ranking in rankings if ranking.baseline])
    return True
