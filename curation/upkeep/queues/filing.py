"""New phrases and Reassign: both offer ranked groups for one phrase."""

from collections.abc import Sequence
from dataclasses import replace

from curation.concepts.models import Group, Phrase
from curation.concepts.services import group_add, moves_apply
from curation.corpus.sightings import snippets_of
from curation.history.recording import Recorder
from curation.review.cards import Box, Card, Option, group_boxes, phrase_chips
from curation.review.kinds import Answer, Kind, Outcome, WithdrawnError, register
from curation.review.models import Suggestion
from curation.upkeep.queues import ASSIGN, REASSIGN, notices
from ontologies.batches import batches
from ontologies.errors import InputError

CLASH = "its nearest phrase differs in negation, side or number"
NEW_CHIPS = SNIPPETS = 3


def still_in_place(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Keep those whose phrases are all in the suggestion's group, or all in none."""
    places: dict[int, int | None] = {}
    for ids in batches(pk for each in suggestions for pk in each.items):
        places.update(Phrase.objects.filter(pk__in=ids, live=True).values_list("pk", "group"))
    return [s for s in suggestions if all(places.get(pk, 0) == s.group_id for pk in s.items)]


def phrases_file(record: Recorder, suggestion: Suggestion, ids: Sequence[int], to: Group) -> None:
    if to == suggestion.group:
        raise InputError(f"It is in {to.quoted} already. To keep it there, reject the suggestion.")
    moves_apply(record, [(pk, suggestion.group_id, to.pk) for pk in ids])


def lessons(suggestion: Suggestion, answer: Answer, to: Group) -> dict[str, object]:
    return {"to": to.pk, "unticked": sorted(answer.unticked.intersection(suggestion.items))}


def doubt_in_words(bits: float) -> str:
    return f"Entropy {bits:.1f} bits: as unsure as a blind choice among {2**bits:.0f} groups."


def _options(suggestion: Suggestion) -> list[Option]:
    offered = suggestion.evidence["options"]
    groups = Group.objects.filter(live=True).in_bulk(group for group, *_ in offered)
    boxes, options = group_boxes(groups.values()), []
    arriving = phrase_chips(suggestion.items[:NEW_CHIPS], is_new=True)
    for group, share, likest, clashes in offered:
        if box := boxes.get(group):
            after = replace(box, chips=arriving + box.chips, size=box.size + len(suggestion.items))
            like = f"like its “{likest}”" if likest else ""
            options.append(Option(str(group), box.title, like, share, CLASH * clashes, [after]))
    return options


def _assign_card(suggestion: Suggestion) -> Card:
    items, evidence = suggestion.items, suggestion.evidence
    why = [f"The chance that it fits none of your groups is {max(evidence['new'], 0.01):.0%}."]
    if evidence["is_unsure"]:
        why.append(doubt_in_words(evidence["entropy"]))
    return Card(
        question=f"Add “{suggestion}” to",
        before=[Box("Ungrouped", phrase_chips(items, tick=True), len(items))],
        options_title="Groups",
        options=_options(suggestion),
        why=why,
        sighted=snippets_of(items, SNIPPETS),
        picker="Another group",
    )


def _reassign_card(suggestion: Suggestion) -> Card:
    items, evidence, group = suggestion.items, suggestion.evidence, suggestion.group
    assert group
    now = group_boxes([group], without=items)[group.pk]
    if now.chips and group.hint == suggestion.summary:  # A stray says nothing of its group.
        group.lead = now.chips[0].text
        now.title = group.title
    now.chips = phrase_chips(items, tick=True, is_new=True) + now.chips
    share = "under 1%" if evidence["own"] < 0.01 else f"{evidence['own']:.0%}"
    why = [f"Judged by the other phrases alone, its present group gets {share}."]
    if evidence["is_twin"]:
        why.append("The same phrase is in both groups.")
    if evidence["is_unsure"]:
        why.append(doubt_in_words(evidence["entropy"]))
    return Card(
        question=f"Move “{suggestion}” out of {group.quoted}, to",
        before=[now],
        options_title="If it is misfiled, it belongs in",
        options=_options(suggestion),
        why=why,
        sighted=snippets_of(items, SNIPPETS),
        picker="Another group",
    )


def _accept(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    """A name without a group makes a new one."""
    ids, to = answer.ticked(suggestion.items), answer.to
    if answer.name and not to:
        to = group_add(record, answer.name)
    offered = {str(group): group for group, *_ in suggestion.evidence["options"]}
    to = to or Group.objects.filter(pk=offered.get(answer.option or "", 0)).first()
    if to is None:
        raise WithdrawnError
    phrases_file(record, suggestion, ids, to)
    verb = f"Moved “{suggestion}” from {suggestion.group.quoted}" if suggestion.group else None
    summary = f"{verb or f'Added “{suggestion}”'} to {to.quoted}"
    # A Reassign card's confidence is that the phrase is misfiled, wherever it belongs.
    edited = len(ids) < len(suggestion.items) or (not verb and to != suggestion.other)
    return Outcome(summary, to.get_absolute_url(), edited, lessons(suggestion, answer, to))


def _accept_all(record: Recorder, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    moves = [(pk, s.group_id, s.other_id) for s in suggestions for pk in s.items if s.other_id]
    moves_apply(record, moves)
    return list(suggestions)


ASSIGNING = register(
    Kind(
        key=ASSIGN,
        label="New phrases",
        place=10,
        about="Phrases that you add without a group wait here, each with the groups that fit it.",
        rejection="None fits",
        card=_assign_card,
        accept=_accept,
        holding=still_in_place,
        accept_all=_accept_all,
        notice=notices.for_intake,
    )
)
REASSIGNING = register(
    Kind(
        key=REASSIGN,
        label="Reassign",
        place=30,
        about="Phrases that seem to be in the wrong group show here.",
        rejection="It stays",
        card=_reassign_card,
        accept=_accept,
        holding=still_in_place,
        accept_all=_accept_all,
        notice=notices.for_reassign,
    )
)
