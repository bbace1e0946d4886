"""Fill New phrases and New concepts from the phrases that have no group."""

from collections.abc import Collection

import numpy as np

from curation.concepts.import_plan import imports_subject
from curation.history.recording import last_write
from curation.review.models import Suggestion, fingerprint
from curation.review.offers import suggestions_offer
from curation.upkeep.memory import Memory
from curation.upkeep.models import POLICY, Policy, Survey
from curation.upkeep.queues import ASSIGN, CONCEPT
from curation.upkeep.queues.concepts import CONCEIVING
from curation.upkeep.queues.filing import ASSIGNING
from curation.upkeep.snapshot import LOOSE, Snapshot
from curation.upkeep.vocabulary import vocabulary_of
from models_ml.grouping.assign import CEILING, Assigner, AssignWeights, Placement
from models_ml.grouping.clustering import cluster, purity
from models_ml.grouping.evidence import options
from models_ml.grouping.intake import MOST_NEW, place_batch
from models_ml.grouping.lens import through_lens
from models_ml.grouping.rule import PROPOSED
from models_ml.grouping.search import around, quick_rows
from models_ml.grouping.vocabulary import consult
from models_ml.odds import Flags
from models_ml.progress import Stages, ignore_stages
from models_ml.storage import Integers

OFFERED_GROUPS = 10
SOLID = 5  # A proposed group of so many stands even when a like group is made beside it.


class Placing:
    def __init__(self, snapshot: Snapshot, version: str) -> None:
        self._now, self._project, self._version = snapshot, snapshot.project, version
        self._memory, self._rule = Memory(self._project), Policy.rule_of(self._project)
        self._cards = self._project.suggestions.open().filter(kind__in=[ASSIGN, CONCEPT])

    def everything(self, stages: Stages) -> AssignWeights:
        now, placement, weights = self._now, None, AssignWeights()
        if len(now.loose) and len(now.filing.rows):
            placement, weights = place_batch(now.space, now.filing, now.loose, stages)
        self._offer(now.loose, placement, list(self._cards.values_list("pk", flat=True)), stages)
        return weights

    def around(self, survey: Survey, group_ids: Collection[int]) -> bool:
        """Place what has no card, and what is near some groups. Say whether all got a card."""
        now, most = self._now, quick_rows(2 * len(self._now.rows))
        is_loose = now.groups == LOOSE
        row_of = dict(
            zip(now.wording.ids[is_loose].tolist(), now.rows[is_loose].tolist(), strict=True)
        )
        card_of, rows_of, broken, about = {}, {}, [], []
        uncovered = set(row_of)
        # Of two cards with a phrase in common the older stands, such as one that undo brought back.
        for pk, items, other in self._cards.order_by("pk").values_list("pk", "items", "other"):
            own = [row_of[item] for item in items if item in row_of]
            if uncovered.issuperset(items):
                uncovered.difference_update(items)
                rows_of[pk] = own
                card_of.update(dict.fromkeys(own, pk))
                about += own * (other in group_ids)
            else:
                broken.append(pk)
        bare = sorted({row_of[item] for item in uncovered})
        members = [now.filing.members(group) for group in now.group_places(group_ids)[:most]]
        seeds = members + [np.array([row]) for row in bare[:most]]
        nearby = now.loose[around(now.space.vectors, seeds, now.loose)].tolist()
        chosen = list(dict.fromkeys([*bare, *about, *nearby]))[:most]
        # A proposed group is judged whole, so that it does not fall apart.
        renewed = {card_of[row] for row in chosen if row in card_of}
        whole = [row for pk in renewed for row in rows_of[pk]]
        rows = np.unique(np.array(chosen + whole, np.int64))
        placement = None
        if survey.number not in now.wording.lensed:  # Even with no rows, so that it is ready.
            now.wording.lensed = {survey.number: through_lens(now.space, now.filing)}
        if len(rows) and len(now.filing.rows):
            assigner = Assigner(now.space, now.filing, now.wording.lensed[survey.number])
            placement = assigner.place(rows, now.loose, AssignWeights(*survey.assign_weights))
        self._offer(rows, placement, [*broken, *renewed], ignore_stages)
        return len(bare) <= most

    def _offer(
        self, rows: Integers, placement: Placement | None, replacing: list[int], stages: Stages
    ) -> None:
        now, memory = self._now, self._memory
        if placement and (vocabulary := vocabulary_of(now)):
            stages("Asking the ontology")
            placement = consult(placement, [now.space.texts[row] for row in rows], vocabulary)
        clusters = self._standing(rows, placement, replacing)
        phrases: list[Suggestion] = []
        together: list[int] = []
        alone: list[int] = []
        for line in sorted(set(range(len(rows))).difference(*clusters)):
            items = now.phrases([row := int(rows[line])])
            is_old = not memory.not_new.isdisjoint(items)
            draft = None
            if placement and memory.fits_no_group.isdisjoint(items):
                draft = self._phrase(row, items, placement, line, is_old)
            if draft:
                phrases.append(draft)
            else:
                (alone if is_old else together).append(line)
        lines = np.array(together, np.int64)
        clusters += [lines[each] for each in cluster(now.space, rows[lines], stages("Clustering"))]
        clusters += [np.array([line]) for line in alone]
        concepts = [self._concept(rows[each], placement, each) for each in clusters]
        stages("Filling the queues")
        held = dict(self._cards.values_list("pk", "kind"))
        # A quicker job may have given some of these phrases a better informed card meanwhile.
        newer = self._cards.filter(known__gt=now.known).values_list("items", flat=True)
        taken = {pk for items in newer for pk in items}
        for kind, found in ((ASSIGNING, phrases), (CONCEIVING, concepts)):
            drafts = [draft for draft in found if taken.isdisjoint(draft.items)]
            own = [pk for pk in replacing if held.get(pk) == kind.key]
            suggestions_offer(
                self._project, kind, drafts, replacing=own, known=now.known, version=self._version
            )

    def _standing(
        self, rows: Integers, placement: Placement | None, replacing: list[int]
    ) -> list[Integers]:
        """Return the lines of proposed groups that stay as they are, since someone may be reading.

        Only new phrases or another rule break up one that is still new.
        """
        now, wanted, found = self._now, set(replacing), list[Integers]()
        free = {row: line for line, row in enumerate(rows.tolist())}
        latest = max(
            map(last_write, (imports_subject(self._project), f"{POLICY}{self._project.pk}"))
        )
        cards = self._cards.filter(kind=CONCEPT, known__gte=latest).order_by("pk")
        for pk, items in cards.values_list("pk", "items"):
            own = list(dict.fromkeys(now.rows[now.places(items)].tolist())) if pk in wanted else []
            if len(own) > 1 and free.keys() >= set(own) and now.phrases(own) == items:
                lines = np.array([free[row] for row in own])
                if not placement or len(own) >= SOLID or self._are_new(placement, lines).any():
                    found.append(np.array([free.pop(row) for row in own]))
        return found

    def _are_new(self, placement: Placement, lines: Integers) -> Flags:
        if self._rule.plain:
            return placement.entropy[lines] > self._rule.threshold
        return placement.new[lines] >= PROPOSED

    def _phrase(
        self, row: int, items: list[int], placement: Placement, line: int, is_old: bool
    ) -> Suggestion | None:
        """Return None for a phrase that is a new concept, unless a person said that it `is_old`."""
        now, rule = self._now, self._rule
        new, bits = float(placement.new[line]), float(placement.entropy[line])
        barred = {group for pk in items for group in self._memory.barred.get(pk, ())}
        lines = placement.groups[line], placement.shares[line], placement.likest[line]
        offered = [now.option(row, each, 1 - new) for each in options(*lines, OFFERED_GROUPS)]
        new += sum(share for group, share, *_ in offered if group in barred)
        offered = [each for each in offered if each[0] not in barred]
        is_new = bits > rule.threshold if rule.plain else new >= PROPOSED
        if not offered or (is_new and not is_old):
            return None
        return Suggestion(
            fingerprint=fingerprint(ASSIGN, items),
            other_id=offered[0][0],
            summary=now.text(items[0]),
            score=offered[0][1],
            proposed=True,
            has_warning=offered[0][3],
            mentions=now.mentions(items),
            items=items,
            evidence={"options": offered, "new": new} | self._doubt(bits),
        )

    def _concept(self, rows: Integers, placement: Placement | None, lines: Integers) -> Suggestion:
        now, new, bits, nearest = self._now, MOST_NEW, 0.0, None
        items = now.phrases(rows.tolist())
        if placement:
            new, bits = float(placement.new[lines].mean()), float(placement.entropy[lines].mean())
            nearest = int(now.group_ids[np.bincount(placement.groups[lines, 0]).argmax()])
            if self._memory.fits_no_group.issuperset(items):
                new = CEILING
        return Suggestion(
            fingerprint=fingerprint(CONCEPT, sorted(items)),
            summary=now.text(items[0]),
            score=new * purity(now.space, rows),
            proposed=True,
            mentions=now.mentions(items),
            items=items,
            evidence={"new": new, "nearest": nearest} | self._doubt(bits),
        )

    def _doubt(self, bits: float) -> dict[str, float]:
        return {"entropy": round(bits, 2), "is_unsure": bits > self._rule.threshold}
