"""Signs that compare vectors: of a pair's concepts, and of its words with the types' names."""

from collections.abc import Sequence

import numpy as np

from models_ml.grouping.search import gathered
from models_ml.ragged import slices
from models_ml.relations.default.table import Columns, Table, cue_text
from models_ml.relations.meanings import Claims, type_vectors, vectors_of
from models_ml.relations.values import RelationType
from models_ml.relations.wording import GRAMMAR
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder

ALIKE = 0.7  # A lower cosine says nothing of whether two names mean the same.


def pair_signs(table: Table, genera: Floats) -> Columns:
    def cosines(of_head: Floats, of_tail: Floats) -> Floats:
        parts = ((table.heads[part], table.tails[part]) for part in slices(len(table.pairs), 500))
        return np.concatenate([np.einsum("ij,ij->i", of_head[h], of_tail[t]) for h, t in parts])

    return {
        "like_label": cosines(table.labels, table.labels),
        "like_kind": cosines(table.kinds, table.kinds),
        "like_gist": cosines(table.gists, table.gists),
        "gist_like_tail": cosines(table.gists, table.labels),
        "head_like_gist": cosines(table.labels, table.gists),
        "genus_like_tail": cosines(genera, table.labels) * table.sign("defined"),
    }


def name_signs(table: Table, types: Sequence[RelationType], encoder: Encoder | None) -> Columns:
    names = type_vectors(types, encoder)
    of_labels = _centred(table.labels @ names.T)
    texts = [cue_text(cue) if cue and cue.is_forward else "" for cue in table.cues]
    distinct = [text for text in dict.fromkeys(texts) if not GRAMMAR.issuperset(text.split())]
    rows = {text: row for row, text in enumerate(distinct)}
    of_distinct = np.vstack([vectors_of(distinct, encoder) @ names.T, 0 * names[:, 0]])
    of_cues = of_distinct.clip(0)[[rows.get(text, -1) for text in texts]]
    of_sentences = np.zeros_like(of_cues)
    if given := [row for row, pair in enumerate(table.pairs) if pair.sentence]:
        between, around = (
            vectors_of([table.contexts[r][i] for r in given], encoder) for i in (0, 1)
        )
        of_sentences[given] = _centred((between + around) @ names.T)
    return {
        "head_like_name": of_labels[table.heads],
        "tail_like_name": of_labels[table.tails],
        "cue_like_name": of_cues**2,
        "says_alike": table.typed["ends_alike"] * of_cues,
        "text_like_name": of_sentences,
    }


def object_sign(table: Table, said: Claims, types: int) -> Floats:
    """Mark the tail that is most like the object that its head's definition gives a type."""
    likeness = np.zeros((len(table.pairs), types), np.float32)
    rows_of = gathered(table.heads, len(table.labels))
    for head, column, vector in zip(*said, strict=True):
        if len(rows := rows_of[head]):
            cosines = table.labels[table.tails[rows]] @ vector
            cell = rows[cosines.argmax()], column
            likeness[cell] = max(likeness[cell], (cosines.max() - ALIKE) / (1 - ALIKE))
    return likeness


def _centred(cosines: Floats) -> Floats:
    """Some texts resemble every name, and some names every text."""
    return np.asarray(
        cosines - cosines.mean(axis=1, keepdims=True) - cosines.mean(axis=0) + cosines.mean()
    )
