"""What each group's phrases have in common."""

import numpy as np
from scipy.sparse import csr_array

from models_ml.grouping.filing import Filing
from models_ml.grouping.space import unit
from models_ml.storage import Floats, Integers

USUAL_COHESION = 0.55  # Serves until some group has two phrases.


def group_sums(vectors: Floats, filing: Filing) -> Floats:
    shape = (filing.group_count, len(vectors))
    return np.asarray(csr_array((filing.trust, (filing.groups, filing.rows)), shape) @ vectors)


class Profiles:
    """Sums, from which any one phrase can be taken out again."""

    def __init__(self, vectors: Floats, filing: Filing) -> None:
        self.vectors, self.filing = vectors, filing
        sums = group_sums(vectors, filing)
        self._squares = np.einsum("gi,gi->g", sums, sums)
        self.centres = unit(sums)
        self._sizes, self._selves = (
            np.bincount(filing.groups, trust, filing.group_count).astype(np.float32)
            for trust in (filing.trust, filing.trust**2)
        )
        self.filled = np.flatnonzero(filing.sizes)
        pairs = self._sizes**2 - self._selves
        known = (self._squares - self._selves)[pairs > 0.5] / pairs[pairs > 0.5]
        # The mean cosine of two phrases in a typical group.
        self.cohesion = float(np.median([*known, USUAL_COHESION]))

    def compare(self, rows: Integers, groups: Integers) -> dict[str, Floats]:
        """Compare each row with a line of groups, as they would be without that row."""
        entries = self.filing.entries(rows[:, None], groups)
        own = np.where(entries < 0, 0, self.filing.trust[entries])
        dots = (self.centres[groups] @ self.vectors[rows, :, None])[..., 0]
        dots = dots * np.sqrt(self._squares[groups]) - own
        squares = self._squares[groups] - 2 * own * dots - own**2
        sizes, selves = self._sizes[groups] - own, self._selves[groups] - own**2
        within = ((squares - selves) / (sizes**2 - selves).clip(0.01)).clip(-1, 1)
        spare = (sizes - 1).clip(0)
        return {
            "centre": dots / np.sqrt(squares.clip(1e-4)),
            "mean": dots / sizes.clip(0.01),
            "size": np.log(sizes.clip(0.3)),
            "cohesion": (within * spare + self.cohesion) / (spare + 1),
            "absent": (sizes < 0.01).astype(np.float32),
        }
