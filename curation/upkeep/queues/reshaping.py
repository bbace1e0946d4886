"""Merge and Split."""

from collections.abc import Sequence

from curation.alignment.models import Verdict
from curation.concepts.models import Group, Phrase
from curation.concepts.reshaping import merge_consequences, merge_into, split_off
from curation.concepts.services import group_rename, unused_name
from curation.history.recording import Recorder
from curation.review.cards import SAMPLE, Box, Card, Option, group_boxes, phrase_chips
from curation.review.kinds import Answer, Kind, Outcome, register
from curation.review.models import Suggestion
from curation.upkeep.naming import terms_are_due
from curation.upkeep.queues import MERGE, SPLIT, notices
from curation.upkeep.queues.filing import still_in_place
from ontologies.errors import InputError

SWAPPED = "swapped"  # The option by which the other half leaves.


def matched_terms(group: Group) -> dict[str, str]:
    matches = group.decisions.final().filter(verdict=Verdict.MATCH, target__live=True)
    return dict(matches.values_list("term", "term_label"))


def _with_terms(group: Group, box: Box) -> Box:
    if labels := matched_terms(group).values():
        box.note = f"Matched to {', '.join(labels)}"
    return box


def _pair(suggestion: Suggestion, option: str | None) -> tuple[Group, Group]:
    """Return the group that is kept, which an option names by id, then the merged one."""
    assert suggestion.group and suggestion.other
    pair = suggestion.other, suggestion.group
    return (pair[1], pair[0]) if option == str(suggestion.group_id) else pair


def _merge_card(suggestion: Suggestion) -> Card:
    pair, evidence, options = _pair(suggestion, None), suggestion.evidence, []
    boxes = group_boxes(pair)
    for value in (str(group.pk) for group in pair):
        kept, merged = _pair(suggestion, value)
        arriving = [chip._replace(is_new=True) for chip in boxes[merged.pk].chips]
        chips = boxes[kept.pk].chips[: SAMPLE // 2] + arriving[: SAMPLE // 2]
        after = Box(kept.name, chips, kept.size + merged.size, is_named_here=True)
        consequences = merge_consequences(kept, merged)
        label, detail = f"{merged.quoted} into {kept.quoted}", f"keeps the id of “{kept}”"
        options.append(Option(value, label, detail, after=[after], consequences=consequences))
    if "label" in evidence:
        why = [f"Both are matched to {evidence['label']} as the same concept."]
    else:
        why = ["Their phrases lie about as near to each other’s as to their own."]
        why.append("The nearest two are “{}” and “{}”.".format(*evidence["likest"]))
    return Card(
        question="Merge",
        before=[_with_terms(group, boxes[group.pk]) for group in reversed(pair)],
        options_title="Which one stays",
        options=options,
        why=why,
    )


def _merge(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    kept, merged = _pair(suggestion, answer.option)
    if answer.option is None and any(each.is_loss for each in merge_consequences(kept, merged)):
        raise InputError("Nobody's work is dropped unread.")
    summary = merge_into(record, kept, merged)
    if answer.name not in ("", kept.name):
        group_rename(record, kept, answer.name)
        summary += f", now called “{answer.name}”"
    return Outcome(summary, kept.get_absolute_url())


def _halves(suggestion: Suggestion, option: str | None) -> tuple[list[int], str]:
    """Return the phrases that leave, the most typical first, and a name for them."""
    evidence = suggestion.evidence
    side = int(option == SWAPPED)
    return (suggestion.items, evidence["staying"])[side], evidence["names"][side]


def _split_card(suggestion: Suggestion) -> Card:
    group, options = suggestion.group, []
    assert group
    firsts = [each[0] if each else None for each in suggestion.terms.get("lists", [[], []])]
    notes = [f"Nearest term: {first[1]} ({first[2]:.0%})" if first else "" for first in firsts]
    for side, value in enumerate(("usual", SWAPPED)):
        (leaving, name), staying = (
            _halves(suggestion, value),
            _halves(suggestion, SWAPPED * (1 - side))[0],
        )
        new = Box(unused_name(group.project, name), phrase_chips(leaving, tick=True), len(leaving))
        new.note, new.is_named_here = notes[side], True
        left = Box(group.title, phrase_chips(staying[:SAMPLE]), group.size - len(leaving))
        left.note = notes[1 - side]
        label = f"“{name}” and {len(leaving) - 1:,} more"
        options.append(Option(value, label, after=[new, left]))
    own = matched_terms(group)
    has_term = [bool(first and first[0] in own) for first in firsts]
    return Card(
        question=f"Make a new group out of {group.quoted}, from",
        before=[_with_terms(group, group_boxes([group])[group.pk])],
        options_title="Which half leaves",
        options=options,
        chosen=int(has_term[0] and not has_term[1]),  # The half that was matched stays.
        why=["Its phrases fall into two sets that are as far apart as two groups usually are."],
        is_incomplete=terms_are_due(suggestion),
    )


def _split(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    group, (leaving, name) = suggestion.group, _halves(suggestion, answer.option)
    assert group
    ids, name = answer.ticked(leaving), answer.name or unused_name(group.project, name)
    new, summary = split_off(record, group, Phrase.objects.filter(pk__in=ids, live=True), name)
    return Outcome(summary, new.get_absolute_url(), len(ids) < len(leaving))


def _both_live(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    return [each for each in suggestions if all(group.live for group in _pair(each, None))]


MERGING = register(
    Kind(
        key=MERGE,
        label="Merge",
        place=40,
        about="Groups that have the same term, or that cannot be told apart, show here.",
        rejection="They differ",
        card=_merge_card,
        accept=_merge,
        holding=_both_live,
        notice=notices.for_merge,
        is_independent=False,
    )
)
SPLITTING = register(
    Kind(
        key=SPLIT,
        label="Split",
        place=50,
        about="Groups that seem to hold two meanings show here.",
        rejection="It is one",
        card=_split_card,
        accept=_split,
        holding=still_in_place,
        notice=notices.for_split,
    )
)
