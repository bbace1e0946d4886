"""Record and withdraw verdicts on a group."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from curation.alignment.models import Decision, Target, Verdict
from curation.concepts.models import Group
from curation.concepts.services import groups_rely_on
from curation.history.models import Change
from curation.history.recording import Recorder, change_kind, change_record
from curation.projects.models import User
from ontologies.errors import InputError
from ontologies.hierarchy import Lineage
from ontologies.mappings import MatchKind

DECISION = change_kind("decision", "Decisions")


class CollisionError(InputError):
    """Somebody else decided on the group after the user opened it."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What a curator chose, and what they saw when they did."""

    verdict: Verdict | None  # None withdraws what was said of the term, or of no term.
    term: str = ""
    kind: MatchKind = MatchKind.EXACT
    add: bool = False  # Keep the group's other matches.
    seen: int = 0  # The last change to the group's verdicts that the curator knew of.
    shown: Sequence[tuple[str, float]] = ()
    model_version: str = ""


def verdict_subject(target: Target, group_id: int) -> str:
    return f"verdict:{target.pk}:{group_id}"


def target_rely_on(record: Recorder, target: Target) -> None:
    target.refresh_from_db(fields=["live", "branch", "branch_label"])
    if not target.live:
        raise InputError(f"{target} has been removed from this project.")
    record.needs([target.subject])


def decision_record(
    *, target: Target, group: Group, actor: User, choice: Choice, request_id: UUID | None = None
) -> Change:
    with change_record(
        project=target.project, actor=actor, kind=DECISION, request_id=request_id
    ) as record:
        summary, link = decision_write(record, target, group, choice)
        record.describe(summary, link=link)
    return record.change


def decision_write(
    record: Recorder, target: Target, group: Group, choice: Choice
) -> tuple[str, str]:
    """Make a decision part of a change. Return words for it, and a link."""
    subject = verdict_subject(target, group.pk)
    target_rely_on(record, target)
    groups_rely_on(record, [group.pk])
    if first := record.written_since(subject, choice.seen):
        raise CollisionError(f"Not saved, because {first.actor} got there first. {first}.")
    record.writes([subject])
    outdated = group.decisions.filter(_outdated_by(choice), target=target, live=True)
    if choice.verdict is None:
        if not (withdrawn := outdated.first()):
            raise InputError("There is no such decision to take back.")
        summary = f"Took back: {withdrawn}"
    record.update(outdated, live=False)
    if choice.verdict is not None:
        decision = _create(target, group, record.change.actor, choice, choice.verdict)
        record.publish(Decision, [decision.pk])
        summary = str(decision)
    return summary, f"{target.get_absolute_url()}&show=all&group={group.pk}"


def groups_decided_by(change: Change) -> list[int]:
    keys = change.subjects.filter(key__startswith="verdict:").values_list("key", flat=True)
    return [int(key.rpartition(":")[2]) for key in keys]


def _outdated_by(choice: Choice) -> Q:
    """Say which of a group's decisions cannot stand beside the new one."""
    on_term = Q(term=choice.term)
    if choice.verdict in (None, Verdict.REJECT):
        return on_term
    if choice.verdict == Verdict.MATCH and choice.add:
        return on_term | Q(verdict__in=[Verdict.NO_TERM, Verdict.UNSURE])
    return on_term | ~Q(verdict=Verdict.REJECT)


def _create(
    target: Target, group: Group, actor: User, choice: Choice, verdict: Verdict
) -> Decision:
    decision = Decision(
        target=target,
        group=group,
        actor=actor,
        verdict=verdict,
        release_id=target.release_id,
        shown=list(choice.shown),
        model_version=choice.model_version,
    )
    if verdict in (Verdict.MATCH, Verdict.REJECT):
        lineage = Lineage(target.release, [choice.term])
        if not lineage.offers(choice.term, target.branch):
            raise InputError(f"The term {choice.term} is obsolete, or not in {target}.")
        decision.term, decision.term_label = choice.term, lineage.terms[choice.term].label
        decision.kind = choice.kind if verdict == Verdict.MATCH else MatchKind.EXACT
        for rank, (term, confidence) in enumerate(choice.shown, 1):
            if term == choice.term:
                decision.rank, decision.confidence = rank, confidence
    decision.save()
    return decision
