"""Accept the sure matches together, after a random sample of them has been checked."""

import math
import random
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, QuerySet

from curation.alignment.decisions import DECISION, target_rely_on, verdict_subject
from curation.alignment.models import (
    BY_SPELLING,
    BulkAccept,
    Decision,
    Manner,
    ModelVersion,
    Ranking,
    Target,
    Verdict,
)
from curation.concepts.services import groups_rely_on
from curation.history.models import Change
from curation.history.recording import change_record
from curation.history.wording import counted
from curation.projects.models import User
from ontologies.batches import batches
from ontologies.errors import InputError
from ontologies.mappings import MatchKind

THRESHOLDS = (0.98, 0.95, 0.9, 0.8)
USUAL_THRESHOLD = 0.9
SAMPLE_RANGE = (3, 50)
# In the estimate, the model's own confidence weighs as much as so many checked matches.
MODEL_WEIGHT = 10
ONE_SIDED_95 = 1.645


def sure_matches(target: Target, threshold: float) -> QuerySet[Ranking]:
    """Nobody has said anything of these groups, and their first candidate has no warning."""
    decided = target.decisions.filter(group=OuterRef("group"), live=True)
    in_use = ModelVersion.objects.in_use(target)
    sure = target.rankings.filter(
        ~Exists(decided),
        version=in_use.tag if in_use else BY_SPELLING,
        scope=target.scope,
        group__live=True,
        revision=F("group__revision"),
        confidence__gte=threshold,
        has_warning=False,
    )
    # The paper's methods give scores that are not probabilities.
    return sure.none() if target.method else sure.order_by("confidence", "group")


def sample_size(matches: int) -> int:
    least, most = SAMPLE_RANGE
    return min(max(round(1.5 * math.sqrt(matches)), least), most)


def bulk_start(*, target: Target, actor: User, threshold: float) -> BulkAccept:
    rows = sure_matches(target, threshold).values_list("group", "revision", "term", "confidence")
    matches = {str(group): facts for group, *facts in rows}
    if len(matches) <= sample_size(len(matches)):
        raise InputError("There are too few sure matches to sample. Accept them one by one.")
    sampled = random.sample(sorted(matches), sample_size(len(matches)))
    sample = {group: matches.pop(group) for group in sampled}
    target.bulks.filter(actor=actor, change=None).delete()
    return target.bulks.create(actor=actor, threshold=threshold, sample=sample, rest=matches)


def open_bulk(target: Target, actor: User) -> BulkAccept | None:
    return target.bulks.filter(actor=actor, change=None).first()


@dataclass(frozen=True)
class Estimate:
    right: int  # Of the sample, as are the next two.
    wrong: int
    unchecked: int
    rankings: list[int]  # The rest, less those that have been decided or doubted since.
    stated: float  # The errors among them, by the model's confidence alone.

    @property
    def count(self) -> int:
        return len(self.rankings)

    @property
    def expected(self) -> float:
        weight = MODEL_WEIGHT + self.right + self.wrong
        return (MODEL_WEIGHT * self.stated + self.wrong * self.count) / weight

    @property
    def at_worst(self) -> int:
        """Return Wilson's upper bound."""
        rate = self.expected / max(self.count, 1)
        spread = ONE_SIDED_95**2 / (MODEL_WEIGHT + self.right + self.wrong)
        margin = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4)
        return math.ceil(self.count * (rate + spread / 2 + margin) / (1 + spread))

    @property
    def is_worse_than_stated(self) -> bool:
        return self.wrong > 1 and self.expected > 2 * self.stated


def bulk_estimate(bulk: BulkAccept) -> Estimate:
    unread = bulk.target.decisions.filter(live=True, manner=Manner.BULK)  # By someone else.
    sampled = bulk.target.project.groups.filter(pk__in=bulk.sample, live=True)
    sampled = sampled.exclude(pk__in=unread.values("group"))
    verdicts = bulk.target.decisions.filter(group__in=sampled, live=True)
    checked = set(verdicts.values_list("group", flat=True))
    accepted = verdicts.filter(verdict=Verdict.MATCH, kind=MatchKind.EXACT)
    right = sum(bulk.sample[str(g)][1] == term for g, term in accepted.values_list("group", "term"))
    sure = sure_matches(bulk.target, bulk.threshold)
    rows = sure.values_list("pk", "group", "revision", "term", "confidence")
    kept = {
        pk: confidence or 0
        for pk, group, revision, term, confidence in rows
        if bulk.rest.get(str(group), [])[:2] == [revision, term]
    }
    return Estimate(
        right=right,
        wrong=len(checked) - right,
        unchecked=sampled.count() - len(checked),
        rankings=list(kept),
        stated=len(kept) - sum(kept.values()),
    )


def bulk_accept(*, bulk: BulkAccept, actor: User) -> Change:
    target = bulk.target
    with change_record(project=target.project, actor=actor, kind=DECISION) as record:
        target_rely_on(record, target)
        if not target.bulks.filter(pk=bulk.pk, change=None).exists():
            raise InputError("These matches have been accepted already.")
        estimate = bulk_estimate(bulk)
        if estimate.unchecked:
            raise InputError(f"First check the last {estimate.unchecked:,} of the sample.")
        chunks = (target.rankings.filter(pk__in=ids) for ids in batches(estimate.rankings))
        decisions = [_unread(target, ranking, actor) for chunk in chunks for ranking in chunk]
        if not decisions:
            raise InputError("None of these matches is still sure and undecided.")
        groups_rely_on(record, [decision.group_id for decision in decisions])
        Decision.objects.bulk_create(decisions)
        record.publish(Decision, (decision.pk for decision in decisions))
        record.writes(verdict_subject(target, decision.group_id) for decision in decisions)
        sample = f"{estimate.right} of {estimate.right + estimate.wrong} were right in the sample"
        summary = f"Accepted {counted(len(decisions), 'sure match')} unread; {sample}"
        record.describe(summary, link=f"{target.get_absolute_url()}&show=unread")
    target.bulks.filter(pk=bulk.pk).update(change=record.change, sample_errors=estimate.wrong)
    return record.change


def _unread(target: Target, ranking: Ranking, actor: User) -> Decision:
    return Decision(
        target=target,
        release_id=target.release_id,
        group_id=ranking.group_id,
        actor=actor,
        verdict=Verdict.MATCH,
        kind=MatchKind.EXACT,
        term=ranking.term,
        term_label=ranking.candidates[0]["label"],
        manner=Manner.BULK,
        model_version=ranking.version,
        rank=1,
        confidence=ranking.confidence,
    )
