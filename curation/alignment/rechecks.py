"""Bring a mapping back for approval when an edit has changed its group's best term."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import F
from django.dispatch import receiver

from curation.alignment.decisions import Choice, decision_write, verdict_subject
from curation.alignment.models import Decision, Ranking, Target, Verdict
from curation.concepts.models import Group
from curation.concepts.tallies import subject_ids
from curation.history.models import Change
from curation.history.recording import Recorder, changed, last_change, last_write
from curation.review.cards import Box, Card, Option, group_boxes
from curation.review.kinds import Answer, Kind, Outcome, WithdrawnError, register
from curation.review.models import Suggestion, SuggestionQuerySet, fingerprint
from curation.review.offers import suggestions_offer
from ontologies.batches import batches

OFFERED = 5


def baselines_carry(target: Target, rankings: Sequence[Ranking]) -> None:
    """Have unsaved rankings remember the phrases and the best term that a match was made with."""
    groups = [ranking.group_id for ranking in rankings]
    matches = _matches(target, groups)
    held = target.rankings.filter(group__in=matches, scope=target.scope).defer("candidates")
    earlier = {ranking.group_id: ranking for ranking in held}
    for new in rankings:
        if old := earlier.get(new.group_id):
            decision, new.baseline = matches[new.group_id][-1].pk, old.baseline
            is_edited = old.revision != new.revision and old.digest != new.digest
            if is_edited and old.term and old.baseline[:1] != [decision]:
                new.baseline = [decision, old.digest, old.term]


def baseline_move(match: Decision, to: Group) -> None:
    """A match that goes to another group was made with its old group's phrases."""
    rankings = match.target.rankings
    if old := rankings.filter(group=match.group).values_list("digest", "term").first():
        rankings.filter(group=to).update(baseline=[match.pk, *old])


def rechecks_renew(target: Target, groups: Collection[int]) -> None:
    for ids in batches(groups):
        matches, drafts = _matches(target, ids), []
        current = target.rankings.filter(group__in=matches, revision=F("group__revision"))
        for ranking in current.exclude(baseline=[]).exclude(term="").select_related("group"):
            decision, digest, best = ranking.baseline
            own = matches[ranking.group_id]
            is_edited = decision == own[-1].pk and digest != ranking.digest
            if is_edited and ranking.term not in (best, *(each.term for each in own)):
                drafts.append(_draft(target, ranking, own))
        held = list(rechecks_of(target).filter(group__in=ids).values_list("pk", flat=True))
        if drafts or held:
            known = last_change(target.project)
            suggestions_offer(target.project, RECHECK, drafts, replacing=held, known=known)


def rechecks_of(target: Target) -> SuggestionQuerySet:
    return target.project.suggestions.open().filter(kind=RECHECK.key, evidence__target=target.pk)


@receiver(changed)
def recheck_after_change(change: Change, written: list[str], **signal: Any) -> None:
    if any(key.startswith(("verdict:", "target:")) for key in written):
        for target in change.project.targets.all():
            groups = subject_ids(written, f"verdict:{target.pk}:")
            if target.subject in written:
                groups |= set(target.rankings.exclude(baseline=[]).values_list("group", flat=True))
            rechecks_renew(target, groups)


def _matches(target: Target, groups: Collection[int]) -> dict[int, list[Decision]]:
    found = defaultdict(list)
    standing = target.decisions.standing().filter(verdict=Verdict.MATCH, target__live=True)
    for decision in standing.filter(group__in=groups).defer("shown").order_by("pk"):
        found[decision.group_id].append(decision)
    return found


def _draft(target: Target, ranking: Ranking, matches: list[Decision]) -> Suggestion:
    offered = [[c["term_id"], c["label"], c["confidence"]] for c in ranking.candidates[:OFFERED]]
    labels = ", ".join(match.term_label for match in matches)
    return Suggestion(
        fingerprint=fingerprint(RECHECK.key, matches[-1].pk, ranking.term),
        group=ranking.group,
        summary=f"{ranking.group.title}: {labels} → {offered[0][1]}",
        score=ranking.confidence or 0,
        proposed=True,
        has_warning=True,  # Nobody's match is replaced unread.
        mentions=ranking.group.mentions,
        evidence={"target": target.pk, "offered": offered, "matched": labels},
    )


def _card(suggestion: Suggestion) -> Card:
    group, evidence = suggestion.group, suggestion.evidence
    assert group
    target = Target.objects.get(pk=evidence["target"])
    now = group_boxes([group])[group.pk]
    now.note = f"Matched to {evidence['matched']}"
    return Card(
        question=f"Match {group.quoted} instead to",
        before=[now],
        options_title=str(target),
        options=[
            Option(term, label, term, share, after=[Box(now.title, note=f"Matched to {label}")])
            for term, label, share in evidence["offered"]
        ],
        why=[
            "Its phrases have changed since it was matched, and another term now fits them best.",
            "The match stands, and is exported, until you decide.",
        ],
        link=("Open in Align", f"{target.get_absolute_url()}&show=all&group={group.pk}"),
    )


def _accept(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    group, terms = suggestion.group, [term for term, *_ in suggestion.evidence["offered"]]
    if not group or answer.option not in terms:
        raise WithdrawnError
    target = Target.objects.get(pk=suggestion.evidence["target"])
    seen = last_write(verdict_subject(target, group.pk))  # The card has been checked for that.
    choice = Choice(verdict=Verdict.MATCH, term=answer.option or "", seen=seen)
    return Outcome(*decision_write(record, target, group, choice), answer.option != terms[0])


RECHECK = register(
    Kind(
        key="recheck",
        label="Mappings",
        place=70,
        about="A match comes back here when an edit changes its group so that another term fits.",
        rejection="Keep the match",
        card=_card,
        accept=_accept,
    )
)
