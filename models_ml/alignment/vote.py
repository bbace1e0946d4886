"""Join what a group's phrases say of each term of its shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models_ml.alignment.blend import Blend
from models_ml.alignment.candidates import Candidate
from models_ml.alignment.features import Comparison
from models_ml.alignment.index import SCOPES, TermIndex
from models_ml.ragged import Runs
from models_ml.storage import Floats, Integers
from models_ml.text.clashes import CLASHES

# The share of a group's score that comes from the phrase that fits best; the rest is the mean.
BEST_PHRASE_SHARE = 0.25
# A warning needs this share of the phrases: in a large group, one stray phrase means little.
CLASHING_SHARE = 0.3
NO_PRECEDENT = -1
_CLASH_NAMES = [
    tuple(name for bit, name in enumerate(CLASHES) if bits >> bit & 1)
    for bits in range(1 << len(CLASHES))
]


@dataclass(frozen=True)
class Votes:
    """Some groups. Arrays have a row for each group and a column for each place in its list."""

    groups: Runs
    terms: Integers
    features: dict[str, Floats]
    names: Integers  # The name that shows the term best.
    precedents: Integers  # The decided phrase that shows it better still, or NO_PRECEDENT.
    clashes: Integers
    choices: Integers  # For each phrase, the place of its own first choice.

    def candidates(
        self,
        index: TermIndex,
        decided: Sequence[str],
        group: int,
        places: Integers,
        confidences: Floats,
    ) -> list[Candidate]:
        """Describe some of a group's terms, with the evidence for each."""
        first = self.groups.firsts[group]
        voters: dict[int, list[int]] = {}
        choices = self.choices[first : first + self.groups.sizes[group]]
        for phrase, place in enumerate(choices.tolist()):
            voters.setdefault(place, []).append(phrase)
        arrays = self.terms, self.names, self.precedents, self.clashes, self.features["exact"]
        columns = [places, confidences, *(array[group, places] for array in arrays)]
        found = []
        for place, confidence, term, name, precedent, clashes, exact in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            by_name = exact or precedent == NO_PRECEDENT
            found.append(
                Candidate(
                    term_id=index.term_ids[term],
                    label=index.label(term),
                    confidence=confidence,
                    matched_text=index.name_texts[name] if by_name else decided[precedent],
                    matched_scope=SCOPES[index.name_scopes[name]] if by_name else "decision",
                    exact=exact > 0,
                    voters=tuple(voters.get(place, ())),
                    clashes=_CLASH_NAMES[clashes],
                    ambiguous=exact > 0 and len(index.exact_names(index.name_keys[name])) > 1,
                )
            )
        return found


def count_votes(
    groups: Runs,
    terms: Integers,
    comparison: Comparison,
    precedents: Integers | None,
    blend: Blend,
    kept: Sequence[str],
) -> Votes:
    """Pool the rows of phrases into rows of groups. Of the features, only those `kept` stay."""
    features = comparison.features
    scores = blend.score(features)
    gains = features.get("example_gain", np.zeros_like(scores))
    # The phrase that shows each term best: one that names it, else the closest.
    witnesses = groups.where_best(scores + gains + 2 * features["exact"])
    if precedents is None:
        precedents = np.full(scores.shape, NO_PRECEDENT, np.int32)
    pooled = {name: _pool(groups, features[name]) for name in kept if name in features}
    clashes = np.zeros(terms.shape, np.uint8)
    for bit in range(len(CLASHES)):
        clashes[groups.mean(comparison.clashes >> bit & 1) >= CLASHING_SHARE] |= 1 << bit
    return Votes(
        groups=groups,
        terms=terms,
        features=pooled | {"blend": _pool(groups, scores)},
        names=np.take_along_axis(comparison.names, witnesses, axis=0),
        precedents=np.take_along_axis(np.where(gains > 0, precedents, NO_PRECEDENT), witnesses, 0),
        clashes=clashes,
        choices=(scores + gains).argmax(axis=1),
    )


def _pool(groups: Runs, values: Floats) -> Floats:
    mean = groups.mean(values)
    pooled: Floats = mean + np.float32(BEST_PHRASE_SHARE) * (groups.best(values) - mean)
    return pooled
