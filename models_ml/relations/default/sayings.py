"""What the words between a pair say for and against each relation type."""

from collections.abc import Iterator, Sequence

from models_ml.relations.cues import Cue, saying
from models_ml.relations.default.signs import Cued
from models_ml.relations.names import relation_words
from models_ml.relations.study import Study
from models_ml.relations.values import IS_A, Pair, RelationType
from models_ml.relations.wording import PREPOSITIONS, holds


def label_cue(study: Study, pair: Pair) -> Cue | None:
    """A label may say a relation too, as "maker of X" does."""
    words = study.wording(pair.head).words
    at = holds(words, study.wording(pair.tail).words)
    return Cue(words[:at]) if at > 1 and words[at - 1] in PREPOSITIONS else None


def most_telling(cued: Cued, types: Sequence[RelationType]) -> Cue | None:
    def worth(cue: Cue) -> tuple[bool, float, bool]:
        return (
            cue.is_forward,
            max(saying(cue.words, each.name).share for each in types),
            bool(cue.verb),
        )

    return max((cue for _, cue in cued), key=worth, default=None)


def sayings(cued: Cued, in_label: Cue | None, kind: RelationType) -> dict[str, float]:
    """Return the strongest value of each sign."""
    if kind.name == IS_A:
        return {}
    found = [each for _, cue in cued for each in _of_cue(cue, kind)]
    if in_label:
        found.append(("label_says", saying(in_label.words, kind.name).share ** 2))
    signs = dict(sorted(found))
    return signs | {"says_else": 0} if "says" in signs else signs


def _of_cue(cue: Cue, kind: RelationType) -> Iterator[tuple[str, float]]:
    for name, is_inverse in ((kind.name, False), (kind.inverse, True)):
        if not name or cue.is_negated or (cue.is_far and cue.distance):
            continue
        share, gap, is_passive, is_other = saying(cue.words, name)
        # In running text, words before the name may bring in another subject.
        nearness = 1 / (1 + max(cue.distance - len(relation_words(name).split()) - gap - 1, 0) / 2)
        is_alike = cue.words[-1:] == (relation_words(name).split()[-1],)
        if is_alike and not share and cue.is_forward != is_inverse and cue.is_whole:
            yield (
                "ends_alike",
                nearness * (not cue.is_far),
            )  # As "stems from" does for "comes from".
        elif is_other or (not share and cue.is_forward and cue.verb):
            yield "says_else", 1
        elif share and not (kind.symmetric or cue.is_forward ^ is_passive ^ is_inverse):
            yield "says_reverse", share**2 / (1 + gap)
        elif share == 1 and cue.is_whole:
            yield "says_in_text", bool(cue.distance) * nearness / (1 + gap) ** 2
            yield "says", nearness / (1 + gap / 4)
            yield "says_directly", nearness * (not cue.is_optional) / (1 + gap) ** 2
