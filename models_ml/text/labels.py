"""Find the concept that a person means by a name."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from models_ml.text.normalise import normalise

LEAST_LIKENESS = 60  # Of 100. A label that is less alike is no help as a hint.


class Labels:
    """Concepts are known by their place, in the order in which they were added."""

    def __init__(self) -> None:
        self._labels: list[str] = []
        self._tiers: list[dict[str, list[int]]] = [defaultdict(list) for _ in _keys("")]
        self._synonyms: dict[str, list[int]] = defaultdict(list)

    def add(self, label: str, synonyms: Iterable[str] = ()) -> int:
        place = len(self._labels)
        self._labels.append(label)
        for tier, key in zip(self._tiers, _keys(label), strict=True):
            tier[key].append(place)
        for key in set(map(normalise, synonyms)):
            self._synonyms[key].append(place)
        return place

    def find(self, name: str) -> list[int]:
        """Return the best matches: as typed, else in any case, any punctuation, or by synonym."""
        keys = _keys(name)
        tries = zip([*self._tiers, self._synonyms], [*keys, keys[-1]], strict=True)
        return next((tier[key] for tier, key in tries if key and key in tier), [])

    def nearest(self, name: str) -> str:
        found = process.extractOne(
            name, self._labels, scorer=fuzz.ratio, processor=str.lower, score_cutoff=LEAST_LIKENESS
        )
        return found[0] if found else ""


def _keys(name: str) -> tuple[str, str, str]:
    return name, " ".join(name.casefold().split()), normalise(name)
