"""Turn the lines of printed pages back into paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_BREAK = "\ufffe"  # PDFium's mark for a hyphen that ends a line.
_GLYPHS = str.maketrans(
    {"\x02": _BREAK, "\xad": _BREAK, "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")  # Glyphs that have no letter, as in formulas.
_BROKEN_WORD = re.compile(rf"\b(\w++){_BREAK}(?=(\w+))")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LIST_ITEM = re.compile(r"[•◦▪‣●■*–\uf0a7\uf0b7-]\s|\(?(?:\d{1,2}|[a-z])[.)]\s")
_SENTENCE_END = re.compile(r"""[.!?:。！？]["'”’)]*$""")
_UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_DIGITS = re.compile(r"\d+")
_MIN_WIDTH = 30  # Shorter lines are a list, even when they are the longest on their page.


def running_text(pages: Sequence[str]) -> str:
    split = [_CONTROL.sub(" ", page.translate(_GLYPHS)).splitlines() for page in pages]
    filled = [[" ".join(line.split()) for line in page if line.strip()] for page in split]
    lines = [(line, width) for page in _without_margins(filled) for line, width in _measured(page)]
    pieces = [
        _joined(line, following, width)
        for (line, width), (following, _) in pairwise([*lines, ("", 0)])
    ]
    return _mend_words("".join(pieces))


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers and running heads, which would land in the middle of sentences."""
    long_pages = [page for page in pages if len(page) > 4]
    edges = Counter(shape for page in long_pages for shape in {_shape(page[0]), _shape(page[-1])})
    for page in long_pages:
        for edge in (0, -1):
            repeats = edges[_shape(page[edge])] >= max(3, len(long_pages) / 3)
            if page[edge].isdigit() or (repeats and not _SENTENCE_END.search(page[edge])):
                del page[edge]
    return pages


def _shape(line: str) -> str:
    return _DIGITS.sub("0", line)


def _measured(page: list[str]) -> list[tuple[str, int]]:
    """Pair each line with the length of a full line on its page."""
    lengths = sorted(len(part) for line in page for part in line.split(_BREAK))
    return [(line, max(_MIN_WIDTH, lengths[len(lengths) * 9 // 10])) for line in page]


def _joined(line: str, following: str, width: int) -> str:
    """Return the line with what comes between it and the next."""
    if line.endswith(_BREAK):
        return line
    if line.endswith("-") and line[-2:-1].isalnum() and following[:1].isalnum():
        return line[:-1] + _BREAK
    if not following or _LIST_ITEM.match(following):
        return line + "\n"
    # A line was wrapped if the next word had no room on it.
    needed = len(line.rpartition(_BREAK)[2]) + len(following.partition(" ")[0][:20])
    if _SENTENCE_END.search(line[-5:]):
        wrapped = needed >= 0.95 * width
    else:
        wrapped = needed >= (0.5 if following[0].islower() else 0.85) * width
    if not wrapped:
        return line + "\n"
    return line if _UNSPACED_SCRIPT.match(line[-1] + following[0]) else line + " "


def _mend_words(text: str) -> str:
    """A hyphen stays where the document itself writes the word with one."""
    if _BREAK not in text:
        return text
    words = Counter(_WORD.findall(text.lower()))
    pairs = {pair for word in words if "-" in word for pair in pairwise(word.split("-"))}

    def mend(found: re.Match[str]) -> str:
        left, right = found.groups()
        if words[(left + right).lower()]:
            return left
        is_compound = (left.lower(), right.lower()) in pairs
        is_syllable = (left + right).isalpha() and (right[0].islower() or left.isupper())
        return left if is_syllable and not is_compound else f"{left}-"

    return _BROKEN_WORD.sub(mend, text).replace(_BREAK, "")
