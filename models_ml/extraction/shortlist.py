"""Choose the candidates that are worth encoding, and fold misspellings into them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA

from models_ml.extraction.candidates import Candidates, phrase_key
from models_ml.extraction.contexts import Contexts
from models_ml.text.encoders import Encoder
from models_ml.text.stems import stems
from models_ml.text.typos import respelt

SHORTLIST = 12_000


def shortlist(found: Candidates, seeds: Sequence[str], encoder: Encoder | None) -> Candidates:
    """Half are the commonest whole phrases, and half those most like the seeds."""
    rows = np.arange(len(found.keys))
    if len(rows) > SHORTLIST:
        merit = np.log1p(found.counts * found.whole)
        rows = np.argsort(-merit, kind="stable")[:SHORTLIST]
        if seeds:
            belief = np.zeros(len(merit), np.float32)
            belief[found.find(seeds)] = 1
            words = {stem for seed in seeds for stem in stems(seed.lower())}
            shares = np.array([not words.isdisjoint(stems(text.lower())) for text in found.texts])
            merit = 0.2 * merit + Contexts(found.contexts).fit(belief) + 0.3 * shares + 99 * belief
            merit[rows[: SHORTLIST // 2]] = np.inf
            rows = np.argsort(-merit, kind="stable")[:SHORTLIST]
    rows = rows[np.argsort(-found.counts[rows], kind="stable")]
    texts = [found.texts[row] for row in rows.tolist()]
    meant = respelt(texts, encoder.tokens, found.counts[rows].tolist()) if encoder else texts
    alike = defaultdict(list)
    for row, text, guess in zip(rows.tolist(), texts, meant, strict=True):
        key = phrase_key(guess) if _is_slip(text, guess) else found.keys[row]
        is_variant = key in found.rows
        alike[key if is_variant else found.keys[row]].append(row)
    return found.folded(list(alike.values()))


def _is_slip(text: str, guess: str) -> bool:
    """Short words that are a letter apart differ, and so do a word and the same with an ending."""
    changed = [(a, b) for a, b in zip(text.split(), guess.split(), strict=True) if a != b]
    return bool(changed) and all(
        OSA.distance(word.lower(), meant) <= (len(word) - 2) // 4
        and not word.lower().startswith(meant)
        for word, meant in changed
    )
