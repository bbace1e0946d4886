"""Find the row that names a table's columns, under any titles."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile

from ontologies.formats.delimited import Record

# How surely a cell is a column's name: 0 unknown, 1 likely, CERTAIN.
Vocabulary = Callable[[str], int]
CERTAIN = 2

MAX_TITLES = 30
_MAX_UNMARKED_TITLES = 3
_SAMPLE = 200
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")
_CODE = re.compile(r"(?=\S*\d)\S+|[\d\s.,]+")
_NUMBER = re.compile(r"[-+]?\d[\d\s.,']*")


def name_words(cell: str) -> tuple[str, ...]:
    """Reduce `Parent ID`, `parent_id` and `parentId` to the same words."""
    letters = unicodedata.normalize("NFKD", _CAMEL_HUMP.sub(" ", cell[:100]))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(_WORD.findall(plain.casefold()))


def column_key(cell: str) -> str:
    """Reduce a column's name to one word, without its plural."""
    return "".join(name_words(cell)).removesuffix("s")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell))


def filled(record: Record) -> list[str]:
    return [cell.strip() for cell in record[1] if cell.strip()]


def weigh(record: Record, vocabulary: Vocabulary) -> int:
    cells = filled(record)
    weight = sum(map(vocabulary, cells))
    return 0 if weight < CERTAIN and any(map(is_number, cells)) else weight


def find_named_header(records: Sequence[Record], vocabulary: Vocabulary) -> int | None:
    """Return the index of the record that holds known column names."""
    candidates: dict[int, tuple[bool, int]] = {}
    comments = sum(1 for _ in takewhile(_is_comment, records))
    first = max(0, comments - MAX_TITLES)
    for index, record in enumerate(records[first : comments + MAX_TITLES + 1], first):
        weight, width = weigh(record, vocabulary), len(filled(record))
        # A known name further down may be a phrase: the lines above it must pass for titles.
        certain = weight >= CERTAIN and (width > 1 or index <= _MAX_UNMARKED_TITLES)
        if (certain and not candidates) or (weight and _follows_titles(records, index)):
            candidates[index] = (width > 1, min(weight, CERTAIN))
    return max(candidates, key=candidates.__getitem__, default=None)


def find_header(records: Sequence[Record], vocabulary: Vocabulary) -> tuple[int, bool]:
    """Return the index at which the table starts, and whether that record is a header."""
    named = find_named_header(records, vocabulary)
    if named is not None and (len(filled(records[named])) > 1 or _is_narrow(records, named)):
        return named, True
    start = next((i for i, record in enumerate(records[:MAX_TITLES]) if filled(record)[1:]), 0)
    if _stands_out(records[start : start + _SAMPLE]):
        return start, True
    if named is not None:
        return named, True
    titled = 0 < start <= _MAX_UNMARKED_TITLES and _follows_gap(records, start)
    return (start if titled else 0), False


def _is_comment(record: Record) -> bool:
    return "".join(record[1]).lstrip().startswith("#")


def _is_narrow(records: Sequence[Record], index: int) -> bool:
    return all(len(filled(record)) == 1 for record in records[index + 1 : index + 3])


def _follows_gap(records: Sequence[Record], index: int) -> bool:
    return any(
        line > previous + 1 + "".join(cells).count("\n")
        for (previous, cells), (line, _) in pairwise(records[index - 1 : index + 1])
    )


def _follows_titles(records: Sequence[Record], index: int) -> bool:
    width = len(filled(records[index]))
    above = [filled(record) for record in records[:index]]
    if all(len(cells) < width for cells in above):
        return True
    if width > 1 and all(map(_is_comment, records[:index])):
        return True
    return (width > 1 or index <= _MAX_UNMARKED_TITLES) and _follows_gap(records, index)


def _stands_out(records: Sequence[Record]) -> bool:
    """Tell a header of unknown names: a word over numbers or codes, or over repeated values."""
    if len(records) < 2 or len(filled(records[0])) < 2 or any(map(is_number, filled(records[0]))):
        return False
    votes = []
    for position, name in enumerate(cell.strip() for cell in records[0][1]):
        column = (cells[position].strip() for _, cells in records[1:] if position < len(cells))
        values = [value for value in column if value]
        if not name or not values:
            continue
        counts = Counter(values)
        if name in counts:
            votes.append(False)
        elif sum(map(is_code, values)) >= 0.9 * len(values):
            votes.append(not is_code(name) or all(map(is_number, values)))
        elif len(values) >= 6 and min(counts.values()) > 1:
            votes.append(True)
    return bool(votes) and all(votes)
