"""What matches imply: groups with one term are one, and a broader term is a parent."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from curation.alignment.loaded import index_of
from curation.alignment.models import Decision, Manner, Target, Verdict
from curation.concepts.hierarchy import Links
from curation.concepts.models import Group
from curation.history.recording import last_change
from curation.projects.models import Project
from curation.review.models import Suggestion, fingerprint
from curation.review.offers import suggestions_offer
from curation.upkeep.memory import Memory
from curation.upkeep.queues import MERGE, PARENT
from curation.upkeep.queues.parents import PARENTING
from curation.upkeep.queues.reshaping import MERGING
from ontologies.mappings import MatchKind

# These follow from rules, so they start from a guess that verdicts then correct.
SAME_TERM, SAME_TERM_UNREAD, UNDER_A_GROUP, UNDER_A_TERM = 0.9, 0.7, 0.85, 0.6


class Match(NamedTuple):
    group: int
    term: str
    label: str
    kind: str
    manner: str


def exact_terms(project: Project) -> dict[int, dict[int, set[str]]]:
    """Return, for each group and target, the terms that a person said are the same as it."""
    terms: dict[int, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    matches = Decision.objects.teaching().filter(target__in=Target.objects.of(project))
    exact = matches.filter(verdict=Verdict.MATCH, kind=MatchKind.EXACT)
    for group, target, term in exact.values_list("group", "target", "term"):
        terms[group][target].add(term)
    return terms


def merge_draft(one: Group, other: Group, score: float, term: str = "") -> Suggestion:
    """The more mentioned group is kept."""
    kept, merged = sorted((one, other), key=lambda group: (-group.mentions, group.number))
    return Suggestion(
        fingerprint=fingerprint(MERGE, sorted((one.pk, other.pk)), term),
        group=merged,
        other=kept,
        summary=merged.title,
        score=score,
        mentions=one.mentions + other.mentions,
    )


def implied_offer(project: Project) -> None:
    known, memory, links = last_change(project), Memory(project), Links(project)
    merges: dict[frozenset[int | None], Suggestion] = {}
    parents: list[Suggestion] = []
    placed = set(links.parents)
    for target in Target.objects.of(project):
        decisions = target.decisions.final().filter(verdict=Verdict.MATCH).order_by("group", "term")
        rows = decisions.values_list("group", "term", "term_label", "kind", "manner")
        if matches := list(map(Match._make, rows)):
            merges |= {frozenset((d.group_id, d.other_id)): d for d in _merges(matches, memory)}
            parents += _parents(target, matches, links, placed, memory)
    cards, terms = project.suggestions.open(), exact_terms(project)
    pairs = cards.filter(kind=MERGE).values_list("pk", "group", "other", "evidence__term")
    # Once both groups are matched, a model's guess about them no longer counts.
    outdated = [
        pk
        for pk, one, other, term in pairs
        if term or frozenset((one, other)) in merges or terms[one].keys() & terms[other].keys()
    ]
    suggestions_offer(project, MERGING, list(merges.values()), replacing=outdated, known=known)
    outdated = list(cards.filter(kind=PARENT).values_list("pk", flat=True))
    suggestions_offer(project, PARENTING, parents, replacing=outdated, known=known)


def _merges(matches: list[Match], memory: Memory) -> Iterator[Suggestion]:
    """Only exact matches count: two groups under one broader term are not the same."""
    sharing = defaultdict(list)
    for match in matches:
        if match.kind == MatchKind.EXACT:
            sharing[match.term].append(match)
    shared = [each for each in sharing.values() if len(each) > 1]
    groups = Group.objects.in_bulk(match.group for each in shared for match in each)
    for each in shared:
        hubs: list[Match] = []  # A group that is said to differ from all of these becomes one.
        for match in sorted(each, key=lambda match: (-groups[match.group].mentions, match.group)):
            hub = next((h for h in hubs if {h.group, match.group} not in memory.apart), None)
            if hub is None:
                hubs.append(match)
                continue
            score = SAME_TERM_UNREAD if Manner.BULK in (hub.manner, match.manner) else SAME_TERM
            draft = merge_draft(groups[hub.group], groups[match.group], score, match.term)
            draft.evidence, draft.proposed = {"term": match.term, "label": match.label}, True
            yield draft


def _parents(
    target: Target, matches: list[Match], links: Links, placed: set[int], memory: Memory
) -> Iterator[Suggestion]:
    """Offer the nearest term above that has a group, or a new group for siblings' parent term."""
    index = index_of(target)
    hierarchy, positions = index.hierarchy, index.positions
    usable = [match for match in matches if match.term in positions]
    holders = {positions[m.term]: m.group for m in reversed(usable) if m.kind == MatchKind.EXACT}
    above: dict[Match, list[int]] = {}  # The terms right above each group that has no parent.
    for match in usable:
        if match.group not in placed and match.kind in (MatchKind.EXACT, MatchKind.BROAD):
            term = positions[match.term]
            above[match] = [term] if match.kind == MatchKind.BROAD else hierarchy.parents(term)
    siblings = defaultdict(set)  # Groups with one exact term count once: they are for merging.
    for match, terms in above.items():
        for term in terms:
            siblings[term].add((match.term, match.group if match.kind == MatchKind.BROAD else 0))
    children = defaultdict(list)
    for match, terms in above.items():
        higher = {each for term in terms for each in hierarchy.lineage(term)} & holders.keys()
        offered = [
            *(term for term in terms if term in holders),
            *(term for term in terms if len(siblings[term]) > 1 and hierarchy.parents(term)),
            *sorted(higher, key=lambda term: (-len(hierarchy.lineage(term)), term)),
        ]
        for term in offered:
            is_loop = term in holders and match.group in links.lineage(holders[term])
            is_refused = (match.group, index.term_ids[term]) in memory.not_under
            if not (is_loop or is_refused or match.group in placed):
                children[term].append(match)
                placed.add(match.group)
    for term, below in children.items():
        items, key = [match.group for match in below], index.term_ids[term]
        names = below[0].label + f" and {len(items) - 1:,} more" * (len(items) > 1)
        if term in holders or len(items) > 1:
            yield Suggestion(
                fingerprint=fingerprint(PARENT, key, holders.get(term), items),
                other_id=holders.get(term),
                summary=names if term in holders else f"{names} → {index.label(term)}",
                score=UNDER_A_GROUP if term in holders else UNDER_A_TERM,
                proposed=True,
                has_warning=term not in holders,  # Its match is not made unread.
                mentions=len(items),
                items=items,
                evidence={
                    "target": target.pk,
                    "term": key,
                    "label": index.label(term),
                    "labels": [match.label for match in below],
                },
            )
