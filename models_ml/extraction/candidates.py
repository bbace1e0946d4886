"""The phrases that a corpus offers, with their counts and the words around them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from models_ml.extraction.spans import LINK, Spans, Text, find_spans
from models_ml.extraction.tokens import Tokens
from models_ml.progress import Progress
from models_ml.storage import Arrays, Floats, Integers, pack_texts, unpack_texts
from models_ml.text.normalise import normalise

CONTEXT_COLUMNS = 2_000_003  # Contexts are hashed into so many.
CONTEXTS_A_MENTION = 5
PLACES = 3
SEPARATOR = "\t"


def phrase_key(text: str) -> str:
    """Spellings that differ only in case, accents, hyphens or spaces have one key."""
    return normalise(text).replace(" ", "") or text


@dataclass(frozen=True)
class Candidates:
    spellings: list[list[str]]  # The commonest first.
    keys: list[str]
    counts: Integers
    whole: Floats
    joined: Floats  # 1 if it holds an "and", and so is probably two phrases.
    places: Integers  # A few passages that hold it.
    contexts: csr_array

    @cached_property
    def texts(self) -> list[str]:
        return [each[0] for each in self.spellings]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def find(self, texts: Iterable[str]) -> list[int]:
        keys = map(phrase_key, texts)
        return [self.rows[key] for key in keys if key in self.rows]

    def folded(self, sets: Sequence[Sequence[int]]) -> "Candidates":
        """Make one candidate of each set of rows. The first of a set stands for it."""
        heads = np.array([each[0] for each in sets], np.int64)
        owners = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
        members = np.array([row for each in sets for row in each], np.int64)
        adding = csr_array(
            (np.ones(len(owners), "f"), (owners, members)), (len(sets), len(self.keys))
        )
        counts = np.bincount(owners, self.counts[members], len(sets))
        return Candidates(
            [list(dict.fromkeys(s for row in each for s in self.spellings[row])) for each in sets],
            [self.keys[head] for head in heads.tolist()],
            counts.astype(np.int64),
            (adding @ (self.whole * self.counts) / counts).astype(np.float32),
            self.joined[heads],
            self.places[heads],
            adding @ self.contexts,
        )

    def pack(self) -> Arrays:
        return {
            "spellings": pack_texts(map(SEPARATOR.join, self.spellings)),
            "keys": pack_texts(self.keys),
            **{name: getattr(self, name) for name in ("counts", "whole", "joined", "places")},
            **{name: getattr(self.contexts, name) for name in ("data", "indices", "indptr")},
        }

    @classmethod
    def unpack(cls, arrays: Arrays) -> "Candidates":
        keys, sparse = (
            unpack_texts(arrays["keys"]),
            (arrays[n] for n in ("data", "indices", "indptr")),
        )
        return cls(
            [each.split(SEPARATOR) for each in unpack_texts(arrays["spellings"])],
            keys,
            arrays["counts"],
            arrays["whole"],
            arrays["joined"],
            arrays["places"],
            csr_array(tuple(sparse), (len(keys), CONTEXT_COLUMNS), copy=True),
        )


def find_candidates(tokens: Tokens, progress: Progress) -> Candidates:
    text = Text.of(tokens)
    spans = find_spans(text, progress)
    firsts = np.cumsum(spans.sampled) - spans.sampled
    shown = spans.starts[firsts[:, None] + np.arange(PLACES) * spans.sampled[:, None] // PLACES]
    spellings, joined = [], []
    for starts, length in zip(shown.tolist(), spans.lengths.tolist(), strict=True):
        forms = [" ".join(tokens.words[i] for i in tokens.ids[at : at + length]) for at in starts]
        # Capitals are kept only if it always has them.
        spellings.append([min(forms, key=lambda form: sum(map(str.isupper, form)))])
        joined.append(LINK in text.classes[text.ids[starts[0] : starts[0] + length]])
    found = Candidates(
        spellings,
        [phrase_key(each[0]) for each in spellings],
        spans.counts,
        spans.whole,
        np.array(joined, np.float32),
        np.cumsum(tokens.sizes).searchsorted(shown, "right"),
        _contexts(text, spans),
    )
    alike = defaultdict(list)
    for row in np.argsort(-found.counts, kind="stable").tolist():
        alike[found.keys[row]].append(row)
    return found.folded(sorted(alike.values(), key=lambda rows: found.keys[rows[0]]))


def _contexts(text: Text, spans: Spans) -> csr_array:
    """Count the word before, the word after, the two together, and the two on each side."""
    owners = np.repeat(np.arange(len(spans.counts), dtype=np.int32), spans.sampled)
    ends, shape = spans.starts + spans.lengths[owners], (len(spans.counts), CONTEXT_COLUMNS)
    far_left, left, right, far_right = (
        text.ids.take(places, mode="wrap").astype(np.int64)
        for places in (spans.starts - 2, spans.starts - 1, ends, ends + 1)
    )
    pairs = [
        (0 * left, left),
        (0 * right, right),
        (left, right),
        (far_left, left),
        (right, far_right),
    ]
    total = csr_array(shape, dtype=np.float32)
    for kind, (one, other) in enumerate(pairs):
        codes = (one * len(text.words) + other) * CONTEXTS_A_MENTION + kind
        columns = (codes % CONTEXT_COLUMNS).astype(np.int32)
        total += csr_array((np.ones(len(owners), np.float32), (owners, columns)), shape)
    return total
