"""What a source ontology's edges say of the types that it shares with the problem."""

from collections.abc import Sequence

import numpy as np

from models_ml.odds import softmax
from models_ml.progress import Progress
from models_ml.relations.default.lessons import Lessons
from models_ml.relations.default.ridge import Ridge
from models_ml.relations.default.table import Table
from models_ml.relations.default.tabulating import tabulate
from models_ml.relations.default.views import SHAPE, blended, shapes
from models_ml.relations.names import relation_key
from models_ml.relations.study import Study
from models_ml.relations.values import Pair, RelationType
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder

PENALTY, SHARPNESS, FLOOR = 3, 5, 0.03
TRUST = 0.6


def source_odds(
    source: Study,
    types: Sequence[RelationType],
    table: Table,
    encoder: Encoder | None,
    progress: Progress,
) -> Floats | None:
    """Return, for each pair and type, how much likelier than chance the source finds it."""
    keys = [relation_key(each.name) for each in types]
    shared = [column for column, key in enumerate(keys) if key in source.classes]
    if len(shared) < 2:
        return None
    edges = [each for each in source.problem.examples if each.relation in keys]
    known = tabulate(source, types, [Pair(e.head, e.tail) for e in edges], encoder, progress)
    targets = np.array([[e.relation == keys[c] for c in shared] for e in edges], np.float32)
    # Each type counts alike, however many edges have it.
    weights = np.sqrt(targets @ (len(edges) / len(shared) / targets.sum(axis=0)))
    rows = np.vstack([_described(known), _described(table)])
    ridge = Ridge(rows, np.pad(weights, (0, len(table.pairs))), PENALTY)
    scores = ridge.scores(np.pad(targets, ((0, len(table.pairs)), (0, 0))))[len(edges) :]
    odds = np.zeros((len(table.pairs), len(types)), np.float32)
    odds[:, shared] = np.log(FLOOR + len(shared) * softmax(SHARPNESS * scores))
    return odds


def _described(table: Table) -> Floats:
    vectors = blended(table)
    vectors -= vectors.mean(axis=0)
    return np.hstack([vectors[table.heads], vectors[table.tails], SHAPE * shapes(table)])


def helps(odds: Floats, lessons: Lessons) -> bool:
    """Say whether the source favours the types that people gave their examples."""
    typed = lessons.only(~lessons.is_rejection & ~lessons.right[:, -1])
    shares = softmax(TRUST * odds[typed.rows])
    gains = np.log((shares * typed.right[:, :-1]).sum(axis=1) * odds.shape[1])
    return bool(sum(gains[of].mean() for of in typed.right.T if of.any()) > 0)
