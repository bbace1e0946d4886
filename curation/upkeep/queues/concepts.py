"""New concepts: like phrases that fit no group become one, and are aligned in the same step."""

from curation.alignment.decisions import Choice, decision_write
from curation.alignment.models import Target, Verdict
from curation.concepts.models import Group
from curation.concepts.services import group_add, unused_name
from curation.corpus.sightings import snippets_of
from curation.history.recording import Recorder
from curation.history.wording import counted
from curation.review.cards import Box, Card, Option, phrase_chips
from curation.review.kinds import Answer, Kind, Outcome, WithdrawnError, register
from curation.review.models import Suggestion
from curation.upkeep.naming import terms_are_due
from curation.upkeep.queues import CONCEPT, notices
from curation.upkeep.queues.filing import (
    SNIPPETS,
    doubt_in_words,
    lessons,
    phrases_file,
    still_in_place,
)
from models_ml.grouping.rule import PROPOSED

LATER = Option("", "no term yet", "it then waits in Align")


def _card(suggestion: Suggestion) -> Card:
    items, evidence, project = suggestion.items, suggestion.evidence, suggestion.project
    what = f"“{suggestion}”" if len(items) == 1 else f"these {len(items):,} phrases"
    options = _term_options(suggestion)
    # One key must not make a match that the model itself doubts.
    is_sure = options and (options[0].confidence or 0) >= PROPOSED and not options[0].warning
    why = [f"The chance that no group fits is {min(evidence['new'], 0.99):.0%}."]
    if nearest := Group.objects.of(project).filter(pk=evidence["nearest"]).first():
        why.append(f"The nearest group is {nearest.quoted}.")
    if evidence["is_unsure"]:
        why.append(doubt_in_words(evidence["entropy"]))
    name = unused_name(project, suggestion.summary)
    return Card(
        question=f"Make a group of {what}" + ", matched to" * bool(options),
        before=[Box("Ungrouped", note=counted(len(items), "phrase"))],
        after=[Box(name, phrase_chips(items, tick=True), len(items), is_named_here=True)],
        options_title="Its term",
        options=[*options, LATER] if options else [],
        chosen=0 if is_sure else len(options),
        why=why if evidence["nearest"] else ["There were no groups to put it in."],
        sighted=snippets_of(items, SNIPPETS),
        picker="Existing group",
        is_incomplete=terms_are_due(suggestion),
    )


def _term_options(suggestion: Suggestion) -> list[Option]:
    target = Target.objects.of(suggestion.project).filter(pk=suggestion.terms.get("target")).first()
    if target is None:
        return []
    candidates, options = suggestion.terms["lists"][0], []
    exact = target.decisions.final().filter(verdict=Verdict.MATCH, kind="exact")
    matches = exact.filter(term__in=[term for term, *_ in candidates]).select_related("group")
    holders = {match.term: match.group for match in matches}
    for term, label, confidence, is_warned, matched in candidates:
        warning = "ambiguous, or differs in negation, side or number" * is_warned
        if term in holders:
            warning = f"{holders[term].quoted} has this term"
        detail = term if matched in ("", label) else f"{term} · like “{matched}”"
        options.append(Option(term, label, detail, confidence, warning))
    return options


def _accept(record: Recorder, suggestion: Suggestion, answer: Answer) -> Outcome:
    ids, project = answer.ticked(suggestion.items), record.change.project
    group = answer.to or group_add(record, answer.name or unused_name(project, suggestion.summary))
    phrases_file(record, suggestion, ids, group)
    phrases = counted(len(ids), "phrase")
    summary = f"Added {phrases} to {group.quoted}" if answer.to else f"Made “{group}” of {phrases}"
    if answer.option and not answer.to:
        found = suggestion.terms
        target = project.targets.filter(pk=found.get("target")).first()
        if target is None:
            raise WithdrawnError
        shown = [(term, confidence) for term, _, confidence, *_ in found["lists"][0]]
        choice = Choice(
            verdict=Verdict.MATCH, term=answer.option, shown=shown, model_version=found["version"]
        )
        decision_write(record, target, group, choice)
        summary += f", and matched it to {group.decisions.get().term_label}"
    edited = bool(answer.to) or len(ids) < len(suggestion.items)
    return Outcome(summary, group.get_absolute_url(), edited, lessons(suggestion, answer, group))


CONCEIVING = register(
    Kind(
        key=CONCEPT,
        label="New concepts",
        place=20,
        about="New phrases that fit no group show here, with like ones as one proposed group.",
        rejection="Not a concept",
        card=_card,
        accept=_accept,
        holding=still_in_place,
        notice=notices.for_intake,
        sort="mentions",
    )
)
