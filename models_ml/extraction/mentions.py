"""Find where given phrases occur in running text."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from models_ml.extraction.tokens import MARKS

SNIPPET_REACH = 70
_CUT_WORD = re.compile(r"^\S*\s")


class _Folding(dict[int, str]):
    """A table for `str.translate` that maps each character to exactly one, so offsets hold."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        base = unicodedata.normalize("NFD", character.lower().replace("ς", "σ"))
        is_accented = all("\u0300" <= mark <= "\u036f" for mark in base[1:])
        plain = base[0] if is_accented else character
        self[code] = " " if character.isspace() else "'" if character in "’‘ʼ" else plain
        return self[code]


_FOLDING = _Folding()
_BLANK_LINE = re.compile(r"\n(?=[ \t]*\n)")
_EXTRA_SPACE = re.compile("(?<= ) ")
_JOINING_HYPHEN = re.compile(r"(?<=\w)[-‐‑–](?=\w)")


def folded(text: str) -> str:
    """Drop case and accents, and read a hyphen between words as a space."""
    return _JOINING_HYPHEN.sub(" ", text.translate(_FOLDING))


class Mention(NamedTuple):
    start: int  # In characters, from 0.
    end: int
    pattern: int


class Matcher:
    def __init__(self, phrases: Sequence[str]) -> None:
        owners: dict[str, list[int]] = {}
        for place, phrase in enumerate(phrases):
            if pattern := " ".join(folded(unicodedata.normalize("NFC", phrase)).split()):
                owners.setdefault(pattern, []).append(place)
        self.owners = list(owners.values())  # For each pattern, the phrases that are spelt so.
        self._automaton = AhoCorasick(list(owners))

    def mentions(self, text: str) -> Iterator[Mention]:
        """Yield whole words only. Of two that overlap, the earlier wins, then the longer."""
        plain, reached = folded(_BLANK_LINE.sub("¶", text)), 0
        # Runs of spaces count as one. These are the places, without them, where one is left out.
        extra = [
            found.start() - before for before, found in enumerate(_EXTRA_SPACE.finditer(plain))
        ]
        plain = _EXTRA_SPACE.sub("", plain) if extra else plain
        found = self._automaton.find_matches_as_indexes(plain, overlapping=True)
        for pattern, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
            if start >= reached and _is_edge(plain, start) and _is_edge(plain, end):
                reached = end
                yield Mention(start + bisect(extra, start), end + bisect(extra, end - 1), pattern)


def _is_edge(text: str, place: int) -> bool:
    around = text[max(place - 1, 0) : place + 1]
    if len(around) < 2 or not all(each.isalnum() or each in MARKS for each in around):
        return True
    return any(unicodedata.east_asian_width(each) == "W" for each in around)  # These use no spaces.


def snippet(text: str, mention: Mention) -> tuple[str, str, str]:
    """Return the words before a mention, the mention, and the words after."""
    before = text[max(mention.start - SNIPPET_REACH, 0) : mention.start]
    after = text[mention.end : mention.end + SNIPPET_REACH]
    if mention.start > SNIPPET_REACH:
        before = "…" + _CUT_WORD.sub("", before)
    if mention.end + SNIPPET_REACH < len(text):
        after = _CUT_WORD.sub("", after[::-1])[::-1] + "…"
    return before.replace("\n", " "), text[mention.start : mention.end], after.replace("\n", " ")
