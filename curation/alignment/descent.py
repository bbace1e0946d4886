"""What the Align screen offers when the curator goes down the hierarchy level by level."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from curation.alignment.loaded import index_of
from curation.alignment.models import Ranking, Target
from curation.alignment.rankers import CANDIDATES
from curation.alignment.rankings import candidates_of, evidence_of
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.levels import descend


def level_choices(
    target: Target, ranking: Ranking, chosen: Sequence[str] | None
) -> tuple[list[Candidate], list[dict[str, Any]]]:
    """Return the settled path, and the choices at its end: to stop there, or each way down."""
    candidates = candidates_of(ranking)
    path, below = descend(index_of(target), candidates, target.thresholds, chosen)
    choices = [evidence_of(each) | {"leads_on": _leads_on(each, candidates)} for each in below]
    if path:
        unranked = replace(path[-1], confidence=0, matched_text="", via="", exact=False, clashes=())
        itself = next((each for each in candidates if each.term_id == path[-1].term_id), unranked)
        choices.append(evidence_of(itself) | {"stops": True})
    return path, sorted(choices, key=lambda choice: -choice["confidence"])[:CANDIDATES]


def _leads_on(choice: Candidate, candidates: Sequence[Candidate]) -> bool:
    own = sum(each.confidence for each in candidates if each.term_id == choice.term_id)
    return choice.confidence > own
