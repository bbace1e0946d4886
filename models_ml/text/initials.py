"""Let an abbreviation find the names that spell it out, as `HR manager` does."""

import re

from models_ml.text.clashes import FILLERS

ABBREVIATION = re.compile(r"\b[a-z]{0,2}[A-Z]{2,6}\b")
LENGTHS = range(3, 10)


def initials_of_name(key: str) -> list[str]:
    """Return the first letters of a normalised name, with and without its filler words."""
    words = key.split()
    if len(words) < LENGTHS.start:
        return []
    spellings = (words, [word for word in words if word not in FILLERS])
    return ["".join(word[0] for word in each) for each in spellings if len(each) in LENGTHS]


def initials_of_phrase(text: str) -> str:
    """Return what its initials would be if it were spelled out; nothing without an abbreviation."""
    if not ABBREVIATION.search(text):
        return ""
    words = re.findall(r"[^\W_]+", text)
    return "".join(w if ABBREVIATION.fullmatch(w) else w[0] for w in words).lower()
