"""Gather what the Align screen shows of one group, of one term, and of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from curation.alignment.decisions import verdict_subject
from curation.alignment.descent import level_choices
from curation.alignment.loaded import ready_encoder, ready_index
from curation.alignment.models import Decision, ModelVersion, Target, Verdict
from curation.alignment.rechecks import rechecks_of
from curation.concepts.columns import other_columns
from curation.concepts.models import Group, Phrase
from curation.corpus.sightings import snippets_of
from curation.history.recording import last_write
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.search import search
from ontologies.hierarchy import Lineage
from ontologies.lookup import terms_labelled, terms_with_id
from ontologies.models import StoredTerm

SHOWN_PHRASES = 40
PHRASES_WITH_COLUMNS = 3
SNIPPETS = 2
SEARCH_RESULTS = 20


@dataclass
class Option:
    """A term that the curator can choose."""

    term: StoredTerm
    evidence: dict[str, Any] = field(default_factory=dict)  # A stored candidate, if it is one.
    rank: int | None = None
    decision: Decision | None = None
    relation: str = ""  # How it stands to the first candidate.
    barred: str = ""  # Why it cannot be chosen.


def group_card(target: Target, group: Group, steps: Sequence[str] | None = None) -> dict[str, Any]:
    """`steps` are the terms that the curator has gone down through, level by level."""
    # Read first: a decision that arrives meanwhile must count as unseen.
    seen = last_write(verdict_subject(target, group.pk))
    ranking = target.rankings.filter(group=group, scope=target.scope).first()
    standing = list(group.decisions.filter(target=target, live=True).select_related("actor"))
    path: list[Candidate] = []
    offered = ranking.candidates if ranking else []
    if ranking and target.thresholds:
        path, offered = level_choices(target, ranking, steps)
    candidates = {candidate["term_id"]: candidate for candidate in offered}
    shown = [(key, candidate["confidence"]) for key, candidate in candidates.items()]
    lineage = Lineage(target.release, [*candidates, *(d.term for d in standing if d.term)])
    options = _options(target, lineage, candidates, standing)
    phrases = list(Phrase.objects.filter(group=group, live=True).by_mentions()[:SHOWN_PHRASES])
    columns = other_columns(phrases[:PHRASES_WITH_COLUMNS])
    verdicts = [decision for decision in standing if decision.verdict != Verdict.REJECT]
    chosen = next((o for o in options if o.decision in verdicts), None)
    chosen = chosen or next((option for option in options if not option.decision), None)
    return {
        "target": target,
        "group": group,
        "phrases": phrases,
        "more_phrases": group.size - len(phrases),
        "columns": [(phrase, columns[phrase.pk]) for phrase in phrases if columns.get(phrase.pk)],
        "sighted": snippets_of([phrase.pk for phrase in phrases], SNIPPETS),
        "ranking": ranking,
        "is_current": bool(ranking and ranking.revision == group.revision),
        "path": path,
        # One level's choices say nothing of how good a whole ranking is.
        "shown": [] if target.thresholds else shown,
        # At a level, a term with two ancestors counts twice.
        "elsewhere": None if target.level else max(0, 1 - sum(share for _, share in shown)),
        "options": options,
        "chosen": chosen,
        "verdicts": verdicts,
        "recheck": rechecks_of(target).filter(group=group).first() if verdicts else None,
        "seen": seen,
        "pane": term_pane(target, chosen.term.key, lineage) if chosen else None,
    }


def _options(
    target: Target, lineage: Lineage, candidates: dict[str, Any], standing: list[Decision]
) -> list[Option]:
    """List the terms found by hand, then the candidates, with the rejected ones last."""
    decisions = {decision.term: decision for decision in standing if decision.term}
    ranks = {key: rank for rank, key in enumerate(candidates, 1)}
    options = [
        Option(lineage.terms[key], candidates.get(key, {}), ranks.get(key), decisions.get(key))
        for key in [*(key for key in decisions if key not in candidates), *candidates]
    ]
    first = next(iter(candidates), None)
    for option in options:
        option.barred = _why_barred(target, lineage, option.term)
        if first and option.term.key in lineage.ancestors(first):
            option.relation = "broader than 1"
        elif first in lineage.ancestors(option.term.key):
            option.relation = "narrower than 1"
    return sorted(options, key=lambda o: bool(o.decision and o.decision.verdict == Verdict.REJECT))


def term_pane(target: Target, key: str, lineage: Lineage | None = None) -> dict[str, Any] | None:
    lineage = lineage or Lineage(target.release, [key])
    if key not in lineage.terms:
        return None
    term = lineage.terms[key]
    return {
        "term": term,
        "value": term.value,
        "synonyms": [synonym for synonym in term.value.synonyms if synonym.scope != "hidden"],
        "option": Option(term, barred=_why_barred(target, lineage, term)),
        "path": lineage.path(key, target.branch),
        "parents": [lineage.terms[parent] for parent in term.parents],
    }


def search_options(target: Target, text: str) -> list[Option]:
    """Find terms by id, then by name. Until the index is built, only by label."""
    by_id = [term.key for term in terms_with_id(target.release, text)]
    if index := ready_index(target):
        encoder = ready_encoder(index, ModelVersion.objects.in_use(target))
        found = search(index, encoder, text, SEARCH_RESULTS)
        by_name = {c.term_id: {"matched_text": c.matched_text} for c in found}
    else:
        by_name = {t.key: {} for t in terms_labelled(target.release, text, limit=SEARCH_RESULTS)}
    lineage = Lineage(target.release, [*by_id, *by_name])
    terms = [lineage.terms[key] for key in dict.fromkeys([*by_id, *by_name])]
    options = [
        Option(term, by_name.get(term.key, {}), barred=_why_barred(target, lineage, term))
        for term in terms
    ]
    return [option for option in options if option.term.key in by_id or not option.barred]


def _why_barred(target: Target, lineage: Lineage, term: StoredTerm) -> str:
    if lineage.offers(term.key, target.branch):
        return ""
    return "obsolete" if term.obsolete else "outside the branch"
