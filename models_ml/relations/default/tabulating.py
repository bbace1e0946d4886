"""Fill a table: read each pair's texts, then add what vectors say."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from models_ml.progress import Progress
from models_ml.relations.cues import context_of, cue_of
from models_ml.relations.default.resemblance import name_signs, object_sign, pair_signs
from models_ml.relations.default.sayings import label_cue, most_telling, sayings
from models_ml.relations.default.signs import SignReader
from models_ml.relations.default.table import Table
from models_ml.relations.meanings import claims, concept_vectors
from models_ml.relations.names import relation_key
from models_ml.relations.study import Study
from models_ml.relations.values import Pair, RelationType
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder


def tabulate(
    study: Study,
    types: Sequence[RelationType],
    pairs: Sequence[Pair],
    encoder: Encoder | None,
    progress: Progress,
) -> Table:
    used, ends = np.unique([pair[:2] for pair in pairs], return_inverse=True)
    heads, tails = ends.reshape(-1, 2).T
    labels, gists, genera, kinds = concept_vectors(study, used.tolist(), encoder, progress)
    table = Table(pairs, heads, tails, labels, gists, kinds, [], [], {}, {})
    _read_texts(table, study, types, progress)
    table.signs |= pair_signs(table, genera)
    table.typed |= name_signs(table, types, encoder)
    said = claims(study, used.tolist(), types, encoder)
    table.typed["object_is_tail"] = object_sign(table, said, len(types))
    table.typed["hinted"] = _hinted(study, types, pairs)
    return table


def _read_texts(
    table: Table, study: Study, types: Sequence[RelationType], progress: Progress
) -> None:
    reader, size = SignReader(study), len(table.pairs)
    signs: dict[str, Floats] = defaultdict(lambda: np.zeros(size, np.float32))
    typed: dict[str, Floats] = defaultdict(lambda: np.zeros((size, len(types)), np.float32))
    for row, pair in enumerate(table.pairs):
        if row % 5000 == 0:
            progress(row, size)
        cued = [(each, cue_of(each)) for each in study.sightings(pair)]
        for name, value in reader.signs(pair, cued).items():
            if value:
                signs[name][row] = value
        in_label = label_cue(study, pair)
        table.contexts.append(context_of(cued[0][0]) if pair.sentence else ("", ""))
        table.cues.append(most_telling(cued, types) or in_label)
        for column, kind in enumerate(types if cued or in_label else ()):
            for name, value in sayings(cued, in_label, kind).items():
                typed[name][row, column] = value
    typed["ends_alike"] *= 1 - signs["genus"][:, None]  # "A piece of oak" says is-a.
    table.signs, table.typed = dict(signs), dict(typed)


def _hinted(study: Study, types: Sequence[RelationType], pairs: Sequence[Pair]) -> Floats:
    columns = {relation_key(each.name): column for column, each in enumerate(types)}
    rows = {pair[:2]: row for row, pair in enumerate(pairs)}
    hinted = np.zeros((len(pairs), len(types)), np.float32)
    for head, relation, tail in study.hints:
        if (head, tail) in rows and (key := relation_key(relation)) in columns:
            hinted[rows[head, tail], columns[key]] = 1
    return hinted
