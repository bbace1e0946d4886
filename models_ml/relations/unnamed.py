"""Offer possible new relation types: pairs that texts or an ontology link in some other way."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from models_ml.relations.cues import cue_of, saying
from models_ml.relations.method import Reading
from models_ml.relations.names import relation_key, relation_words
from models_ml.relations.novelty import FEWEST_MEMBERS, novel_clusters
from models_ml.relations.study import Study
from models_ml.relations.values import IS_A, Novelty, Pair, Sighting

SURE = 0.8  # Pairs that are this sure of a type show what the known types look like.
MOST_KNOWN, MOST_SUSPECTS = 1000, 5000
MOST_TYPES, MOST_PAIRS = 20, 30

Claim = tuple[Pair, Sighting]


def novelties(study: Study, pairs: Sequence[Pair], reading: Reading) -> list[Novelty]:
    sureness = reading.probabilities[:, :-1].max(axis=1)
    linked = {frozenset((edge.head, edge.tail)) for edge in study.edges}
    is_known = (sureness >= SURE) | np.array([frozenset(pair[:2]) in linked for pair in pairs])
    known = np.flatnonzero(is_known)
    suspects: dict[int, Sighting] = {}
    for row in np.flatnonzero(~is_known & reading.features.any(axis=1)).tolist():
        if len(suspects) < MOST_SUSPECTS and (said := _other_claim(study, pairs[row])):
            suspects[row] = said
    rows, found = list(suspects), _from_hints(study, linked)
    sample = known[:: len(known) // MOST_KNOWN + 1]
    for members, score in novel_clusters(reading.features[sample], reading.features[rows]):
        claims = [(pairs[rows[at]], suspects[rows[at]]) for at in members]
        for wording, alike in _by_wording(claims).items():
            confidence = score * len(alike) / (len(alike) + 1)
            found.append(Novelty(wording, confidence, tuple(alike[:MOST_PAIRS])))
    return sorted(found, key=lambda each: -each.confidence)[:MOST_TYPES]


def _other_claim(study: Study, pair: Pair) -> Sighting | None:
    """Return a text that leads from the head to the tail in words that name no known type."""
    for sighting in study.sightings(pair):
        cue = cue_of(sighting)
        is_plain = cue.is_forward and cue.is_whole and not (cue.is_far or cue.is_negated)
        is_other = not any(saying(cue.words, name).share == 1 for name in study.classes[:-1])
        if pair.sentence or (is_plain and is_other and cue.verb):
            return sighting
    return None


def _by_wording(claims: list[Claim]) -> dict[str, list[Claim]]:
    """Part found pairs by their verbs: opposites such as "enters" and "leaves" look alike."""
    parts = defaultdict(list)
    for claim in claims:
        cue = cue_of(claim[1])
        parts[" ".join(word for word in cue.verb or cue.key if word.isalpha())].append(claim)
    if any(pair.sentence for pair, _ in claims):
        return {max(parts, key=lambda wording: bool(wording) * len(parts[wording])): claims}
    return {wording: alike for wording, alike in parts.items() if len(alike) >= FEWEST_MEMBERS}


def _from_hints(study: Study, linked: set[frozenset[int]]) -> list[Novelty]:
    known, named = {IS_A, *map(relation_key, study.classes)}, defaultdict(list)
    for head, relation, tail in dict.fromkeys(study.problem.hints):
        if relation_key(relation) not in known and frozenset((head, tail)) not in linked:
            named[relation_words(relation)].append((Pair(head, tail), None))
    return [
        Novelty(words, len(found) / (len(found) + 1), tuple(found[:MOST_PAIRS]))
        for words, found in named.items()
        if len(found) >= FEWEST_MEMBERS
    ]
