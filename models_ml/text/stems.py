"""Crude word stems, and how much a rare one says."""

import math

from models_ml.text.clashes import FILLERS

STEM_LENGTH = 6


def stems(key: str) -> list[str]:
    """Return the distinct stems of a normalised text, without those of filler words."""
    words = key.split()
    telling = [word for word in words if word not in FILLERS] or words
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in telling)
    return list(dict.fromkeys(word[:STEM_LENGTH] for word in singular))


def rarity(holders: int, texts: int) -> float:
    """Return the inverse document frequency, smoothed so that it is finite and positive."""
    return 1 + math.log((1 + texts) / (1 + holders))
