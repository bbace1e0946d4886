"""What an encoder is tuned on: which texts, in which order, and the terms that they stand for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.ragged import slices
from models_ml.storage import Integers
from models_ml.text.encoders import Encoder

TOKENS_PER_STEP = 640
MAX_TOKENS = 24
MAX_PASSES = 3
# With more, the encoder learns the synonyms by heart, and gets worse at new phrases.
MAX_LESSONS_A_TERM = 4
DECISION_PASSES = 4
# Texts of one length are batched within a stretch of so many, to save on padding.
STRETCH = 3000
NO_NAME = -1


class Lesson(NamedTuple):
    tokens: list[int]
    name: int  # The name that the text is, which is hidden from its term. Else NO_NAME.
    terms: tuple[int, ...]  # Any of them is right. With none, any that is not rejected is.
    rejected: tuple[int, ...] = ()


def plan_steps(
    index: TermIndex, encoder: Encoder, examples: Sequence[Example], steps: int
) -> list[list[Lesson]]:
    """Return at most `steps` batches. With examples, half is theirs and half the ontology's."""
    random = np.random.default_rng(0)
    budget = steps * TOKENS_PER_STEP
    lessons = _from_decisions(index, encoder, examples) * DECISION_PASSES
    if examples:
        random.shuffle(lessons)
        spent = np.cumsum([len(lesson.tokens) for lesson in lessons])
        lessons = lessons[: np.searchsorted(spent, budget // 2)]
        budget = sum(len(lesson.tokens) for lesson in lessons)
    lessons += _from_names(index, encoder, budget)
    lengths = np.array([len(lesson.tokens) for lesson in lessons])
    order = random.permutation(len(lessons))
    batches: list[Integers] = []
    for stretch in slices(len(order), STRETCH):
        rows = order[stretch][np.argsort(lengths[order[stretch]], kind="stable")]
        ends = np.cumsum(lengths[rows]) // TOKENS_PER_STEP
        parts = np.split(rows, np.flatnonzero(np.diff(ends)) + 1)
        batches += [parts[place] for place in random.permutation(len(parts))]
    return [[lessons[row] for row in rows] for rows in batches if len(rows)][:steps]


def _from_names(index: TermIndex, encoder: Encoder, budget: int) -> list[Lesson]:
    """Favour names that are short, as phrases are, and that have others to learn from."""
    tokens = list(map(_shortened, encoder.tokens(index.name_texts)))
    lengths = np.array([len(ids) for ids in tokens])
    siblings = np.diff(index.name_starts)[index.name_terms]
    defined = index.defined[index.name_terms]
    worth = np.where(siblings > 1, 1, np.where(defined, 0.3, 0.05))
    odds = worth / lengths / np.sqrt(np.maximum(siblings / 6, 1))
    odds /= odds.sum()
    enough = min(MAX_PASSES * worth.sum(), MAX_LESSONS_A_TERM * len(index.term_ids))
    count = int(min(budget / (odds @ lengths), enough))
    # Evenly spaced draws give each name its due, without the luck of random ones.
    names = np.searchsorted(np.cumsum(odds), (np.arange(count) + 0.5) / max(count, 1))
    return [Lesson(tokens[name], name, (int(index.name_terms[name]),)) for name in names.tolist()]


def _from_decisions(
    index: TermIndex, encoder: Encoder, examples: Sequence[Example]
) -> list[Lesson]:
    lessons = []
    for example in examples:
        terms, rejected = index.find(example.matches), index.find(example.rejections)
        if terms or 0 < len(rejected) < len(index.term_ids):
            tokens = map(_shortened, encoder.tokens(example.phrases))
            lessons += [Lesson(ids, NO_NAME, terms, rejected) for ids in tokens]
    return lessons


def _shortened(ids: list[int]) -> list[int]:
    """Keep the token that marks the end."""
    return ids if len(ids) <= MAX_TOKENS else [*ids[: MAX_TOKENS - 1], ids[-1]]
