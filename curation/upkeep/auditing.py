"""Fill Reassign, Merge and Split from what the audit finds."""

from collections.abc import Collection, Iterator

import numpy as np
from django.db.models import Q

from curation.concepts.models import Group
from curation.review.models import OPEN, Suggestion, SuggestionQuerySet, fingerprint
from curation.review.offers import suggestions_offer
from curation.upkeep.matches import exact_terms, merge_draft
from curation.upkeep.memory import Memory
from curation.upkeep.models import Policy, Survey
from curation.upkeep.queues import MERGE, REASSIGN, SPLIT
from curation.upkeep.queues.filing import REASSIGNING
from curation.upkeep.queues.reshaping import MERGING, SPLITTING
from curation.upkeep.snapshot import Snapshot
from models_ml.grouping.audit import Audit, AuditWeights, Move, audit, audit_again, distrusted
from models_ml.grouping.clustering import typical_first
from models_ml.grouping.search import around, quick_rows
from models_ml.progress import Stages
from models_ml.text.normalise import normalise

DOUBTFUL_KEPT, DOUBTFUL = 2000, 0.2  # Of moves less probable than this, so many are listed.


class Auditing:
    def __init__(self, snapshot: Snapshot, version: str) -> None:
        self._now, self._project, self._version = snapshot, snapshot.project, version
        self._memory, self._rule = Memory(self._project), Policy.rule_of(self._project)
        self._settled = np.zeros(len(snapshot.filing.rows), bool)
        confirmed = snapshot.entries(self._memory.confirmed)
        self._settled[confirmed[confirmed >= 0]] = True
        cards = self._project.suggestions.filter(kind__in=[REASSIGN, MERGE, SPLIT])
        self._cards = cards.exclude(evidence__has_key="term")  # Those come from matches.

    def everything(self, stages: Stages) -> AuditWeights:
        now = self._now
        found = audit(now.space, now.filing, self._rule, settled=self._settled, stages=stages)
        self._offer(found, self._cards.open())
        return found.weights

    def around(self, survey: Survey, group_ids: Collection[int]) -> bool:
        """Look again near some groups. Say whether all of their phrases and cards were reached."""
        now, filing = self._now, self._now.filing
        groups, most = now.group_places(group_ids), quick_rows(len(filing.rows))
        moves = self._cards.filter(kind=REASSIGN, verdict__in=OPEN).order_by("-score")
        cards = list(moves.values_list("pk", "items__0", "group", "other", "score", "current"))
        entries = now.entries((phrase, group) for _, phrase, group, *_ in cards)
        scores = np.array([score for *_, score, _ in cards], np.float32)
        is_about = np.array([c[2] in group_ids or c[3] in group_ids for c in cards], bool)
        held = (entries >= 0) & (is_about | np.array([current for *_, current in cards], bool))
        filing = distrusted(filing, entries[held], scores[held])
        due = [*entries[held & is_about], *np.flatnonzero(np.isin(filing.groups, groups))]
        members = [filing.members(group) for group in groups[:most]]
        nearby = around(now.space.vectors, members, filing.rows)
        judged = np.array(list(dict.fromkeys([*due, *nearby]))[:most], np.int64)
        about = self._cards.filter(Q(group__in=group_ids) | Q(other__in=group_ids))
        pairs = about.filter(kind=MERGE).values_list("group", "other")
        partners = now.group_places({*group_ids, *(pk for pair in pairs for pk in pair if pk)})
        found = audit_again(
            now.space,
            filing,
            self._rule,
            AuditWeights(*survey.audit_weights),
            entries=judged,
            groups=partners,
            settled=self._settled,
        )
        done = np.isin(entries, judged) | (entries < 0)
        renewed = [pk for (pk, *_), is_done in zip(cards, done, strict=True) if is_done]
        reshaping = about.exclude(kind=REASSIGN).values("pk")
        self._offer(found, self._cards.open().filter(Q(pk__in=renewed) | Q(pk__in=reshaping)))
        return len(set(due)) <= most

    def _offer(self, found: Audit, replacing: SuggestionQuerySet) -> None:
        queues = (REASSIGNING, self._moves), (MERGING, self._merges), (SPLITTING, self._splits)
        for kind, drafts in queues:
            suggestions_offer(
                self._project,
                kind,
                list(drafts(found)),
                replacing=list(replacing.filter(kind=kind.key).values_list("pk", flat=True)),
                known=self._now.known,
                version=self._version,
            )

    def _moves(self, found: Audit) -> Iterator[Suggestion]:
        rule = self._rule
        for place, move in enumerate(sorted(found.moves, key=lambda move: -move.confidence)):
            is_raised = rule.plain and move.is_raised_by_paper(rule)
            if is_raised or move.confidence >= DOUBTFUL or place < DOUBTFUL_KEPT:
                yield self._move(move, is_raised)

    def _move(self, move: Move, is_raised: bool) -> Suggestion:
        now, elsewhere = (
            self._now,
            max(sum(option.share for option in move.options), 1 - move.own_share, 1e-9),
        )
        items, group = now.phrases([move.row], move.group), int(now.group_ids[move.group])
        options = [now.option(move.row, option, 1 / elsewhere) for option in move.options]
        is_twin = move.row in now.filing.members(move.options[0].group)
        return Suggestion(
            fingerprint=fingerprint(REASSIGN, group, items),
            group_id=group,
            other_id=options[0][0],
            summary=now.text(items[0]),
            score=move.confidence,
            proposed=is_raised,
            # Unread, a phrase goes only where it most probably belongs.
            has_warning=options[0][3] or options[0][1] < 0.5,
            mentions=now.mentions(items),
            items=items,
            evidence={
                "options": options,
                "own": move.own_share,
                "entropy": move.entropy,
                "is_unsure": move.entropy > self._rule.threshold,
                "is_twin": is_twin,
            },
        )

    def _merges(self, found: Audit) -> Iterator[Suggestion]:
        now, terms = self._now, exact_terms(self._project)
        pairs = [now.group_ids[list(merge.groups)].tolist() for merge in found.merges]
        groups = Group.objects.in_bulk(pk for pair in pairs for pk in pair)
        by_term = self._project.suggestions.open().filter(kind=MERGE, evidence__has_key="term")
        settled = self._memory.apart | set(map(frozenset, by_term.values_list("group", "other")))
        for merge, (one, other) in zip(found.merges, pairs, strict=True):
            # If both are matched, people have already said whether they are the same.
            is_known = terms[one].keys() & terms[other].keys()
            if not is_known and frozenset((one, other)) not in settled:
                draft = merge_draft(groups[one], groups[other], merge.confidence)
                draft.has_warning = bool(now.space.clashes(*merge.likest))
                draft.evidence = {"likest": [now.space.texts[row] for row in merge.likest]}
                yield draft

    def _splits(self, found: Audit) -> Iterator[Suggestion]:
        now = self._now
        groups = Group.objects.in_bulk(now.group_ids[[s.group for s in found.splits]].tolist())
        for split in found.splits:
            group = groups[int(now.group_ids[split.group])]
            halves = [
                rows[typical_first(now.space, rows)] for rows in (split.leaving, split.staying)
            ]
            if normalise(group.name) in (now.space.keys[row] for row in halves[0]):
                halves.reverse()  # The half that the group is named after stays.
            leaving, staying = (now.phrases(rows.tolist(), split.group) for rows in halves)
            kept_whole = self._memory.unsplit[group.pk]
            if not any(_is_same_cut(leaving, staying, half) for half in kept_whole):
                names = [now.text(leaving[0]), now.text(staying[0])]
                yield Suggestion(
                    fingerprint=fingerprint(SPLIT, group.pk, sorted(leaving), sorted(staying)),
                    group=group,
                    summary=f"{group.name}: {names[0]} | {names[1]}",
                    score=split.confidence,
                    mentions=group.mentions,
                    items=leaving,
                    evidence={"staying": staying, "names": names},
                )


def _is_same_cut(leaving: list[int], staying: list[int], half: set[int]) -> bool:
    """A rejected split stays rejected when a few phrases come or go."""
    return any(
        2 * len(half.intersection(side)) >= len(half.union(side)) for side in (leaving, staying)
    )
