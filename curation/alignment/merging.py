"""What becomes of a group's decisions when it is merged into another."""

from curation.alignment.decisions import verdict_subject
from curation.alignment.models import Decision, Verdict
from curation.alignment.rechecks import baseline_move
from curation.concepts.models import Group
from curation.concepts.reshaping import BELONGINGS, Belongings, Consequence
from curation.history.recording import Recorder

SETTLING = (Verdict.MATCH, Verdict.NO_TERM)


def _subjects(group: Group) -> list[str]:
    return [verdict_subject(target, group.pk) for target in group.project.targets.all()]


def _fates(kept: Group, merged: Group) -> list[tuple[Decision, bool, list[Decision]]]:
    """For each decision, say whether it carries over, and give the kept group's own verdicts."""
    standing = list(kept.decisions.filter(live=True).select_related("group"))
    fates = []
    for decision in merged.decisions.filter(live=True).select_related("group").order_by("pk"):
        own = [each for each in standing if each.target_id == decision.target_id]
        if decision.verdict in SETTLING:
            own = [each for each in own if each.verdict != Verdict.UNSURE]
        verdicts = [each for each in own if each.verdict != Verdict.REJECT]
        is_taken = any(each.term == decision.term for each in own)
        carries = not is_taken and (decision.verdict == Verdict.REJECT or not verdicts)
        fates.append((decision, carries, verdicts))
    return fates


def _foresee(kept: Group, merged: Group) -> list[Consequence]:
    found = []
    for decision, carries, verdicts in _fates(kept, merged):
        if decision.verdict not in SETTLING:
            continue
        what = f"The match to {decision.term_label}" if decision.term else "The verdict “no term”"
        said = [(each.verdict, each.term, each.kind) for each in verdicts]
        if carries:
            found.append(Consequence(f"{what} carries over to {kept.quoted}."))
        elif (decision.verdict, decision.term, decision.kind) in said:
            found.append(Consequence(f"{what} stays: both have it."))
        else:
            stays = "".join(f" This stands: {each}." for each in verdicts)
            found.append(Consequence(f"{what} is dropped.{stays}", is_loss=True))
    return found


def _carry(record: Recorder, kept: Group, merged: Group) -> None:
    for decision, carries, _ in _fates(kept, merged):
        if carries and decision.verdict in SETTLING:
            doubts = kept.decisions.filter(
                target=decision.target, verdict=Verdict.UNSURE, live=True
            )
            record.update(doubts, live=False)
        rows = Decision.objects.filter(pk=decision.pk)
        record.update(rows, **({"group_id": kept.pk} if carries else {"live": False}))
        groups = (merged, kept) if carries else (merged,)
        record.writes(verdict_subject(decision.target, group.pk) for group in groups)
        if carries and decision.verdict == Verdict.MATCH:
            baseline_move(decision, kept)


BELONGINGS.append(Belongings(_subjects, _foresee, _carry))
