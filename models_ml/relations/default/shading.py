"""Weigh the words of a text as the default method reads them: only its cue counts."""

from collections.abc import Sequence

from models_ml.relations.cues import cue_of, saying
from models_ml.relations.meanings import type_vectors, vectors_of
from models_ml.relations.method import WordWeights
from models_ml.relations.values import RelationType, Sighting
from models_ml.text.encoders import Encoder

IN_CUE, IN_KEY = 0.15, 0.45


def shade(
    claims: Sequence[tuple[Sighting, str]], types: Sequence[RelationType], encoder: Encoder | None
) -> list[WordWeights]:
    cues = [cue_of(sighting) for sighting, _ in claims]
    words = list(dict.fromkeys(word for cue in cues for word in cue.words))
    likeness = (vectors_of(words, encoder) @ type_vectors(types, encoder).T).clip(0, 1) ** 2
    of_word: dict[str, list[float]] = dict(zip(words, likeness.tolist(), strict=True))
    columns = {each.name: column for column, each in enumerate(types)}

    def weight(word: str, key: Sequence[str], relation: str) -> float:
        if saying((word,), relation).share:
            return 1
        least = IN_KEY if word in key else IN_CUE
        return round(least + (1 - least) * of_word[word][columns[relation]], 2)

    return [
        tuple(
            (span, weight(word, cue.key, relation))
            for word, span in zip(cue.words, cue.spans, strict=True)
            if word[0].isalnum()
        )
        for cue, (_, relation) in zip(cues, claims, strict=True)
    ]
