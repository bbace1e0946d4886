"""Describe each pair by its concepts, the shape of their names, and its text."""

from collections.abc import Sequence

import numpy as np

from models_ml.grouping.space import unit
from models_ml.relations.default.table import Table, cue_text
from models_ml.relations.meanings import vectors_of
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder

AXES, SAMPLE = 96, 3000
# The length of each part, where that of a concept is 1.
CUE, BETWEEN, SENTENCE, SHAPE = 0.5, 0.8, 0.9, 0.5
SHAPE_SIGNS = (
    *("same_kind", "tail_in_label", "head_in_label", "label_ends", "label_describes"),
    *("label_object", "label_widens", "label_sibling", "like_label", "like_kind"),
    *("named", "named_by_tail"),
)


def views(table: Table, encoder: Encoder | None) -> Floats:
    """Return a row for each pair. The rows have a length of about 1."""
    concepts = blended(table)
    blocks = [
        *(_condensed(concepts, rows) for rows in (table.heads, table.tails)),
        SHAPE * shapes(table),
        CUE * _texts([cue_text(cue) for cue in table.cues], encoder),
    ]
    if any(around for _, around in table.contexts):
        between, around = zip(*table.contexts, strict=True)
        blocks += [BETWEEN * _texts(between, encoder), SENTENCE * _texts(around, encoder)]
    joined = np.hstack(blocks)
    joined /= np.sqrt(np.einsum("ij,ij->", joined, joined) / len(joined)).clip(1e-6)
    return joined


def by_cue(views: Floats, table: Table, encoder: Encoder | None) -> Floats:
    """Stress the wording. Among found pairs, that is what shows a relation of another type."""
    return np.hstack([views / 2, _texts([cue_text(cue) for cue in table.cues], encoder)])


def blended(table: Table) -> Floats:
    return unit(table.labels + table.gists + table.kinds)


def shapes(table: Table) -> Floats:
    columns = np.stack([table.sign(name) for name in SHAPE_SIGNS], 1)
    return np.asarray(columns - columns.mean(axis=0))


def _condensed(vectors: Floats, rows: Integers) -> Floats:
    """Keep the main axes along which the chosen rows differ."""
    sample = vectors[rows[:: len(rows) // SAMPLE + 1]]
    centre = sample.mean(axis=0)
    axes = np.linalg.eigh((sample - centre).T @ (sample - centre))[1][:, -AXES:]
    return unit((vectors - centre) @ axes)[rows]


def _texts(texts: Sequence[str], encoder: Encoder | None) -> Floats:
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    rows = np.array([places[text] for text in texts])
    is_said = np.array([bool(text) for text in texts])
    return np.asarray(_condensed(vectors_of(list(places), encoder), rows) * is_said[:, None])
