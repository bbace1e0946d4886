"""Accept, reject or put off suggestions, one by one or together."""

import contextlib
from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import Max

from curation.concepts.reshaping import subjects_of
from curation.history.models import Change, Subject
from curation.history.recording import Recorder, change_record, written_after
from curation.history.wording import counted
from curation.projects.models import Project, User
from curation.review.kinds import KINDS, Answer, Kind, Outcome, WithdrawnError
from curation.review.models import OPEN, Suggestion, Verdict
from ontologies.errors import InputError

MOST_AT_ONCE = 2000  # Others wait for the project while these are applied.
WORDS = {
    Verdict.ACCEPTED: "Accepted",
    Verdict.REJECTED: "Rejected",
    Verdict.UNSURE: "Marked as unsure",
}


def suggestion_decide(
    *,
    suggestion: Suggestion,
    actor: User,
    verdict: Verdict,
    answer: Answer,
    seen: int,
    request_id: UUID | None = None,
) -> Change:
    """`seen` is the project's latest change at the time that the card was shown."""
    project, kind = suggestion.project, KINDS[suggestion.kind]
    with change_record(
        project=project, actor=actor, kind=kind.change_kind, request_id=request_id
    ) as record:
        found = project.suggestions.filter(pk=suggestion.pk, verdict__in=OPEN).first()
        if not (found and kind.can_decide(found)) or last_upset(found, actor) > seen:
            first = record.written_since(suggestion.subject, seen)
            if first and not found:
                raise InputError(f"Not saved, because {first.actor} got there first. {first}.")
            raise WithdrawnError
        link = f"{kind.url_in(project)}&card={found.pk}"
        outcome = Outcome(f"{WORDS[verdict]} in {kind.label}: {found}", link)
        if verdict == Verdict.ACCEPTED:
            outcome = kind.accept(record, found, answer)
        elif verdict == Verdict.REJECTED:
            outcome = kind.reject(record, found, answer) or outcome
        _mark(record, [found], verdict, edited=outcome.edited, outcome=outcome.lessons)
        record.describe(outcome.summary, link=outcome.link)
    return record.change


def suggestions_decide(
    *,
    project: Project,
    kind: Kind,
    actor: User,
    verdict: Verdict,
    previewed: Mapping[int, int | None],
    seen: int,
) -> Change:
    """Take ids, each with the `other` group that its card named. Changed ones are left out."""
    if len(previewed) > MOST_AT_ONCE:
        raise InputError(f"At most {MOST_AT_ONCE:,} suggestions can be decided at a time.")
    with change_record(project=project, actor=actor, kind=kind.change_kind) as record:
        found = project.suggestions.open().filter(kind=kind.key, pk__in=previewed)
        keys = written_after(project, seen).values_list("key", flat=True)
        changed = set(keys)
        chosen = kind.holding(
            [
                each
                for each in found.select_related("group", "other").order_by("-confidence")
                if each.other_id == previewed[each.pk]
                and (not changed or changed.isdisjoint(_subjects(each)))
            ]
        )
        if verdict == Verdict.ACCEPTED:
            chosen = _accept_all(record, kind, chosen)
        if not chosen:
            raise InputError("Nothing was changed: these suggestions no longer apply.")
        _mark(record, chosen, verdict, in_bulk=True)
        left_out = len(previewed) - len(chosen)
        record.describe(
            f"{WORDS[verdict]} {counted(len(chosen), 'suggestion')} together in {kind.label}"
            + f"; {left_out:,} no longer applied" * bool(left_out)
        )
    return record.change


def _accept_all(record: Recorder, kind: Kind, chosen: list[Suggestion]) -> list[Suggestion]:
    if kind.accept_all:
        return kind.accept_all(record, chosen)
    accepted = []
    for suggestion in chosen:
        with contextlib.suppress(InputError), record.attempt():  # An earlier one may rule it out.
            kind.accept(record, suggestion, Answer())
            accepted.append(suggestion)
    return accepted


def _mark(
    record: Recorder, suggestions: Sequence[Suggestion], verdict: Verdict, **fields: object
) -> None:
    rows = Suggestion.objects.filter(pk__in=[each.pk for each in suggestions])
    rows.update(in_history=True, current=True)
    fields.setdefault("in_bulk", False)
    record.update(rows, verdict=verdict.value, actor_id=record.change.actor_id, **fields)
    record.writes(each.subject for each in suggestions)


def last_upset(suggestion: Suggestion, actor: User) -> int:
    """Return the latest change that would make an earlier showing of a card misleading."""
    writes = Subject.objects.filter(key__in=_subjects(suggestion), written=True)
    if (kind := KINDS[suggestion.kind]).is_independent:  # The curator knows their own work.
        writes = writes.exclude(change__kind=kind.change_kind, change__actor=actor)
    return int(writes.aggregate(last=Max("change", default=0))["last"])


def _subjects(suggestion: Suggestion) -> list[str]:
    groups = filter(None, [suggestion.group, suggestion.other])
    return [key for group in groups for key in subjects_of(group)]
