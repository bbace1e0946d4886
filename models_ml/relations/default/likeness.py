"""Score relation types by how much a pair resembles the pairs that have them."""

import numpy as np

from models_ml.grouping.space import unit
from models_ml.relations.default.table import Table, cue_text
from models_ml.relations.meanings import vectors_of
from models_ml.relations.study import Study
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder

AXES, SAMPLE = 128, 3000
CUE_SHARE, BETWEEN_SHARE, SENTENCE_SHARE, SHAPE_SHARE = 0.5, 0.4, 0.5, 0.5
CONTEXT = 40  # Characters of a sentence on either side of its pair.
SHAPE = (
    *("same_kind", "tail_in_label", "head_in_label", "label_ends", "label_describes"),
    *("label_object", "label_widens", "label_sibling", "like_label", "named", "named_by_tail"),
)


def views(study: Study, table: Table, encoder: Encoder | None) -> Floats:
    """Describe each pair by its concepts, its shape and its text. Rows have length about 1."""
    concepts = concept_vectors(table)
    blocks = [
        *(_condensed(concepts, rows) for rows in (table.heads, table.tails)),
        SHAPE_SHARE * shapes(table),
        CUE_SHARE * _texts([cue_text(cue) for cue in table.cues], encoder),
    ]
    if any(pair.sentence for pair in table.pairs):
        between, around = zip(
            *(_context(study, table, row) for row in range(len(table.pairs))), strict=True
        )
        blocks += [
            BETWEEN_SHARE * _texts(between, encoder),
            SENTENCE_SHARE * _texts(around, encoder),
        ]
    joined = np.hstack(blocks)
    return np.asarray(joined / np.sqrt((joined**2).sum(axis=1).mean()).clip(1e-6), np.float32)


def concept_vectors(table: Table) -> Floats:
    return unit(table.labels + table.gists)


def shapes(table: Table) -> Floats:
    columns = np.stack([table.signs.get(name, 0 * table.signs["base"]) for name in SHAPE], 1)
    return np.asarray(columns - columns.mean(axis=0))


class Ridge:
    """Weighted ridge regression, in which no row's score depends on its own target."""

    def __init__(self, rows: Floats, weights: Floats, penalty: float) -> None:
        self._rows, self._used = rows, np.flatnonzero(weights > 0.02)
        self._weights, used = weights[self._used, None], rows[self._used]
        scaled = used * np.sqrt(self._weights)
        if len(used) < rows.shape[1]:
            inner = scaled @ scaled.T + penalty * np.eye(len(used), dtype=np.float32)
            self._solver = scaled.T @ np.linalg.inv(inner) * np.sqrt(self._weights.T)
        else:
            outer = scaled.T @ scaled + penalty * np.eye(rows.shape[1], dtype=np.float32)
            self._solver = np.linalg.inv(outer) @ (used * self._weights).T
        self._own = np.einsum("ij,ji->i", used, self._solver)[:, None]

    def scores(self, targets: Floats) -> Floats:
        known = targets[self._used]
        known = known - (known * self._weights).sum(axis=0) / max(self._weights.sum(), 1e-6)
        scores: Floats = self._rows @ (self._solver @ known)
        scores[self._used] = (scores[self._used] - self._own * known) / (1 - self._own)
        return scores


def _condensed(vectors: Floats, rows: Integers) -> Floats:
    """Keep the main axes along which the chosen rows differ."""
    sample = vectors[rows[:: len(rows) // SAMPLE + 1]]
    centre = sample.mean(axis=0)
    axes = np.linalg.eigh((sample - centre).T @ (sample - centre))[1][:, -AXES:]
    return unit((vectors - centre) @ axes)[rows]


def _texts(texts: "list[str] | tuple[str, ...]", encoder: Encoder | None) -> Floats:
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    rows = np.array([places[text] for text in texts])
    is_said = np.array([bool(text) for text in texts])
    return np.asarray(_condensed(vectors_of(list(places), encoder), rows) * is_said[:, None])


def _context(study: Study, table: Table, row: int) -> tuple[str, str]:
    if not (pair := table.pairs[row]).sentence:
        return "", ""
    sighting = study.sightings(pair)[0]
    text, (first, last) = sighting.text, sorted([sighting.head, sighting.tail])
    between = text[first[1] : last[0]].split()
    if len(between) > 12:
        between = between[:6] + between[-6:]
    before = text[max(first[0] - CONTEXT, 0) : first[1]]
    return " ".join(between), " ".join([before, *between, text[last[0] : last[1] + CONTEXT]])
