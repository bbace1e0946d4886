"""Parents: places in the curator's own hierarchy, taken from the target's."""

from collections.abc import Sequence
from dataclasses import replace

from curation.alignment.decisions import Choice, decision_write
from curation.alignment.models import Target, Verdict
from curation.concepts.hierarchy import links_add
from curation.concepts.models import Group, Statement
from curation.concepts.services import group_add, unused_name
from curation.history.recording import Recorder
from curation.history.wording import counted
from curation.review.cards import MOST_TICKS, Box, Card, Chip, group_boxes
from curation.review.kinds import Answer, Kind, Outcome, register
from curation.review.models import Suggestion
from curation.upkeep.queues import PARENT, notices
from ontologies.batches import batches


def _still_at_top(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    free: set[int] = set()
    for ids in batches(pk for each in suggestions for pk in each.items):
        placed = Statement.objects.hierarchy(suggestions[0].project).values("head")
        found = Group.objects.filter(pk__in=ids, live=True).exclude(pk__in=placed)
        free.update(found.values_list("pk", flat=True))
    return [each for each in suggestions if free.issuperset(each.items)]


def _card(suggestion: Suggestion) -> Card:
    items, evidence, parent = suggestion.items, suggestion.evidence, suggestion.other
    groups = Group.objects.in_bulk(items[:MOST_TICKS])
    chips = [
        Chip(groups[pk].title, label, pk * (len(items) > 1))
        for pk, label in zip(items[:MOST_TICKS], evidence["labels"], strict=False)
    ]
    what = groups[items[0]].quoted if len(items) == 1 else f"these {len(items):,} groups"
    label, note = (
        evidence["label"],
        f"Matched to {evidence['label']}",
    )
    if parent:
        after = replace(group_boxes([parent])[parent.pk], note=note)
    else:
        after = Box(unused_name(suggestion.project, label), note=note, is_named_here=True)
    return Card(
        question=f"Put {what} under " + (parent.quoted if parent else f"a new group for {label}"),
        before=[Box("At the top of your hierarchy", chips, len(items))],
        after=[after],
        why=[f"The ontology has {label} above {'its term' if len(items) == 1 else 'their terms'}."],
        picker="Another parent",
    )


def _accept(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    ids, evidence = answer.ticked(suggestion.items), suggestion.evidence
    parent = answer.to or suggestion.other
    if answer.name and suggestion.other and not answer.to:
        parent = group_add(record, answer.name)
    is_other = parent != suggestion.other
    if parent is None:
        name = answer.name or unused_name(record.change.project, evidence["label"])
        parent, target = group_add(record, name), Target.objects.get(pk=evidence["target"])
        decision_write(record, target, parent, Choice(verdict=Verdict.MATCH, term=evidence["term"]))
    links_add(record, [(child, parent.pk) for child in ids], answer.origin)
    what = Group.objects.get(pk=ids[0]).quoted if len(ids) == 1 else counted(len(ids), "group")
    unticked = sorted(set(suggestion.items).difference(ids))
    summary, edited = f"Put {what} under {parent.quoted}", is_other or bool(unticked)
    return Outcome(summary, parent.get_absolute_url(), edited, {"unticked": unticked})


PARENTING = register(
    Kind(
        key=PARENT,
        label="Parents",
        place=60,
        about="Where the ontology puts one group’s term under another’s, the link is offered here.",
        rejection="Not under it",
        card=_card,
        accept=_accept,
        holding=_still_at_top,
        notice=notices.for_parents,
    )
)
