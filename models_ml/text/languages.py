"""Tell whether texts need an encoder that knows more than English."""

from collections.abc import Sequence

import pycld2

SAMPLE = 1000
# Technical English is often taken for Latin or Scots, and a few words for nothing at all.
ENGLISH_ENOUGH = {"en", "sco", "la", "un"}
FOREIGN_PERCENT = 20


def is_foreign(texts: Sequence[str]) -> bool:
    """Say whether a fifth or more of the texts are in other languages."""
    sample = texts[:: len(texts) // SAMPLE + 1]
    # The detector refuses control characters.
    printable = (filter(str.isprintable, text.replace("_", " ")) for text in sample)
    joined = ". ".join(dict.fromkeys(map("".join, printable))).lower()
    languages = pycld2.detect(joined, isPlainText=True)[2]
    foreign = sum(percent for _, code, percent, _ in languages if code not in ENGLISH_ENOUGH)
    return bool(foreign >= FOREIGN_PERCENT)
