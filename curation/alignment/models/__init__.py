from curation.alignment.models.decision import (
    KIND_SENTENCES,
    KIND_WORDS,
    BulkAccept,
    Decision,
    Manner,
    Verdict,
)
from curation.alignment.models.fit import Fit
from curation.alignment.models.ranking import BY_SPELLING, ModelVersion, Ranking, Standing
from curation.alignment.models.target import Target

__all__ = [
    "BY_SPELLING",
    "KIND_SENTENCES",
    "KIND_WORDS",
    "BulkAccept",
    "Decision",
    "Fit",
    "Manner",
    "ModelVersion",
    "Ranking",
    "Standing",
    "Target",
    "Verdict",
]
