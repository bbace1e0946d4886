"""Vectors for concepts and their words: by meaning or, without an encoder, by spelling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models_ml.grouping.space import unit
from models_ml.progress import Progress, ignore_progress
from models_ml.ragged import slices
from models_ml.relations.cues import objects
from models_ml.relations.names import relation_words
from models_ml.relations.study import LONGEST_DEFINITION, Study
from models_ml.relations.values import IS_A, Concept, RelationType
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder
from models_ml.text.ngrams import trigram_vectors
from models_ml.text.normalise import normalise
from models_ml.text.shelf import shelved_vectors

DEFINING_WORDS = 20  # The start of a definition says the most, and the rest is slow to encode.
SPELLING_WIDTH = 384


def vectors_of(
    texts: Sequence[str], encoder: Encoder | None, progress: Progress = ignore_progress
) -> Floats:
    if not texts or not encoder:
        keys = [normalise(text) for text in texts]
        return trigram_vectors(keys or ["-"], _width(encoder))[: len(texts)]
    parts = []
    for part in slices(len(texts), 1000):
        progress(part.start, len(texts))
        parts.append(encoder.recall(texts[part]))
    return np.concatenate(parts)


class ConceptVectors(NamedTuple):
    labels: Floats
    gists: Floats  # Of the label and the start of the definition.
    genera: Floats  # Of the phrase that opens the definition.
    kinds: Floats  # Of the nouns that say what sort of thing it is, whatever its topic.


def concept_vectors(
    study: Study, used: Sequence[int], encoder: Encoder | None, progress: Progress
) -> ConceptVectors:
    if (key := tuple(used)) not in study.encoded:
        entries = [(study.problem.concepts[each], study.wording(each)) for each in used]
        texts = [
            text
            for concept, wording in entries
            for text in (
                *(concept.label, _gist(concept), wording.genus or concept.label),
                *(wording.core[-1], (wording.genus_words or wording.core)[-1]),
            )
        ]
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        if encoder and study.shelf:
            vectors = shelved_vectors(study.shelf, encoder, list(rows), progress)
        else:
            vectors = vectors_of(list(rows), encoder, progress)
        label, gist, genus, own, defined = np.reshape([rows[each] for each in texts], (-1, 5)).T
        kinds = unit(vectors[own] + vectors[defined])
        study.encoded[key] = [vectors[label], vectors[gist], vectors[genus], kinds]
    return ConceptVectors(*study.encoded[key])


def _gist(concept: Concept) -> str:
    words = concept.definition.split(maxsplit=DEFINING_WORDS)[:DEFINING_WORDS]
    return f"{concept.label}: {' '.join(words)}" if words else concept.label


def type_vectors(types: Sequence[RelationType], encoder: Encoder | None) -> Floats:
    names = [relation_words(each.name) for each in types]
    meant = [each.definition or name for each, name in zip(types, names, strict=True)]
    named, defined = np.split(vectors_of([*names, *meant], encoder), 2)
    return unit(2 * named + defined)


class Claims(NamedTuple):
    """Where definitions say a relation's name, and the phrases that follow it."""

    places: Integers  # Among the concepts that were asked about.
    types: Integers
    objects: Floats


def claims(
    study: Study, concepts: Sequence[int], types: Sequence[RelationType], encoder: Encoder | None
) -> Claims:
    found = [
        (place, column, phrase)
        for place, concept in enumerate(concepts)
        for column, kind in enumerate(types)
        if kind.name != IS_A
        for phrase in objects(
            study.problem.concepts[concept].definition[:LONGEST_DEFINITION], kind.name
        )
        if phrase
    ]
    places, columns = np.array([each[:2] for each in found], np.int64).reshape(-1, 2).T
    return Claims(places, columns, vectors_of([each[2] for each in found], encoder))


def _width(encoder: Encoder | None) -> int:
    return int(encoder.recall([]).shape[1]) if encoder else SPELLING_WIDTH
