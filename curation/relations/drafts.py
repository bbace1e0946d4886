"""Turn what the model has found into suggestions."""

from collections.abc import Iterator, Sequence
from typing import Any

from curation.history.wording import counted
from curation.relations.queues import EDGE, NOVELTY
from curation.relations.snapshot import Snapshot
from curation.relations.wording import said
from curation.review.models import Suggestion, fingerprint
from models_ml.relations.values import Evidence, Novelty, Origin, Proposal

FEWEST_PAIRS, MOST_PAIRS = 2, 60


def edge_drafts(now: Snapshot, proposals: Sequence[Proposal]) -> Iterator[Suggestion]:
    for proposal in proposals:
        edge = now.keyed(proposal.edge)
        if edge in now.memory.barred:
            continue
        head, tail = now.groups[proposal.edge.head], now.groups[proposal.edge.tail]
        yield Suggestion(
            fingerprint=fingerprint(EDGE, *min(now.network.readings(edge))),
            group_id=head.pk,
            other_id=tail.pk,
            summary=said(head, now.network.names[edge.relation], tail),
            score=float(proposal.confidence),
            mentions=min(head.mentions, tail.mentions),
            evidence={
                "relation": edge.relation,
                "others": [[*now.keyed(e), round(float(p), 4)] for e, p in proposal.alternatives],
                "passages": [_passage(now, each) for each in proposal.evidence],
                "reasons": proposal.reasons,
            },
        )


def novelty_drafts(now: Snapshot, novelties: Sequence[Novelty]) -> Iterator[Suggestion]:
    """A cluster that is mostly one that was answered is the same question again."""
    for novelty in novelties:
        listed = [
            ((now.groups[pair.head].pk, now.groups[pair.tail].pk), sighting)
            for pair, sighting in novelty.pairs[:MOST_PAIRS]
        ]
        fresh = [each for each in listed if frozenset(each[0]) not in now.memory.clustered]
        if len(fresh) < FEWEST_PAIRS or 2 * len(fresh) <= len(listed):
            continue
        items = [pk for ends, _ in fresh for pk in ends]
        name = novelty.wording.strip(" ,;:.()") or "related to"
        yield Suggestion(
            fingerprint=fingerprint(NOVELTY, name, items),
            summary=f"“{name}”, in {counted(len(fresh), 'pair')}",
            score=float(novelty.confidence),
            has_warning=True,  # A type is never made unread.
            mentions=len(fresh),
            items=items,
            evidence={
                "name": name,
                "passages": [s and _passage(now, Evidence(s, ())) for _, s in fresh],
            },
        )


def _passage(now: Snapshot, evidence: Evidence) -> dict[str, Any]:
    text, head, tail, origin, place = evidence.sighting
    return {
        "text": text,
        "ends": [list(map(int, head)), list(map(int, tail))],
        "weights": [[int(a), int(b), round(float(w), 2)] for (a, b), w in evidence.weights],
        "origin": origin,
        "document": now.documents[place] if origin == Origin.CORPUS else None,
    }
