"""Which groups resemble each other, and so which decisions teach most."""

import heapq
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from models_ml.alignment.memory import UNRELATED, likeness
from models_ml.alignment.retrieval import highest
from models_ml.ragged import Runs, slices
from models_ml.storage import Floats
from models_ml.text.encoders import Encoder

NEIGHBOURS = 30
# Even a sure group has to be accepted by someone.
LEAST_DOUBT = 0.25


def group_vectors(encoder: Encoder, groups: Sequence[Sequence[str]]) -> list[bytes]:
    """Return the mean of each group's phrases, at a byte for each component."""
    vectors = encoder.recall([text for group in groups for text in group])
    means = Runs.of(np.array([len(group) for group in groups])).mean(vectors)
    scaled = means * (127 / np.abs(means).max(axis=1, keepdims=True))
    return [row.tobytes() for row in np.rint(scaled).astype(np.int8)]


def most_alike(wanted: Sequence[bytes], among: Mapping[int, bytes], each: int) -> list[int]:
    """Return the keys of the vectors that are nearest to any wanted one, nearest first."""
    width = max(map(len, wanted), default=0)
    # While one encoder takes over from another, vectors of two lengths may meet.
    keys = [key for key, vector in among.items() if len(vector) == width]
    if not keys:
        return []
    known = _matrix((vector for vector in wanted if len(vector) == width), width)
    cosines = (_matrix((among[key] for key in keys), width) @ known.T).max(axis=1)
    nearest = highest(cosines, each * len(known)).tolist()
    return [keys[row] for row in nearest if cosines[row] > UNRELATED]


def usefulness(groups: Sequence[tuple[bytes, int, float]]) -> list[float]:
    """Take each group's vector, mentions and confidence. Return the doubt that deciding it lifts.

    A decision settles its own mentions and, in part, those of similar groups. What a more useful
    group has settled does not count again, so near twins do not follow each other.
    """
    if not groups:
        return []
    packed, mentions, confidences = zip(*groups, strict=True)
    width = len(packed[0])
    vectors = _matrix((each if len(each) == width else bytes(width) for each in packed), width)
    worth = np.array(mentions) * (LEAST_DOUBT + 1 - np.array(confidences))
    reach = []
    for rows in slices(len(vectors), 500):
        for group, cosines in enumerate(vectors[rows] @ vectors.T, rows.start):
            cosines[group] = 1.001
            near = highest(cosines, NEIGHBOURS)
            reach.append((near, likeness(cosines[near])))
    settled, values = np.zeros(len(groups)), [0.0] * len(groups)

    def gain(group: int) -> float:
        near, shares = reach[group]
        return float((shares - settled[near]).clip(0) @ worth[near])

    # Gains only ever fall, so an old one is worked out again only when it comes to the top.
    waiting = sorted((-gain(group), group) for group in range(len(groups)))
    while waiting:
        group = heapq.heappop(waiting)[1]
        values[group] = gain(group)
        if waiting and values[group] < -waiting[0][0]:
            heapq.heappush(waiting, (-values[group], group))
        else:
            near, shares = reach[group]
            settled[near] = np.maximum(settled[near], shares)
    return values


def _matrix(vectors: Iterable[bytes], width: int) -> Floats:
    rows = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, width)
    matrix = rows.astype(np.float32)
    matrix /= np.sqrt(np.einsum("ij,ij->i", matrix, matrix)).clip(1)[:, None]
    return matrix
