"""Choose the column of a table, or the key of JSON records, that holds the documents."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from ontologies.errors import FormatError
from ontologies.formats.documents import RowDocument, showable, storable
from ontologies.formats.headers import CERTAIN, is_code, name_words
from ontologies.formats.problems import quoted

SAMPLE_ROWS = 1_000
_USUAL_NAMES = """text review comment note description body abstract content narrative message
response answer feedback document sentence paragraph passage post tweet transcript verbatim"""
_TEXT_NAMES = frozenset(name + plural for name in _USUAL_NAMES.split() for plural in ("", "s"))
_LABEL_NAMES = ("id", "pmid", "doi", "title", "headline", "filename")  # The best comes first.
_MAX_LABEL = 80
_RUNNING_TEXT = 20  # Characters in the average cell.
_CLEAR_LEAD = 3

Key = TypeVar("Key")


def weigh_name(cell: str) -> int:
    words = name_words(cell)
    if len(words) == 1 and words[0] in _TEXT_NAMES:
        return CERTAIN
    # "Review text" may name a column, but "Good answer" may be a document.
    return int(0 < len(words) <= 2 and (words[-1] in ("text", *_LABEL_NAMES)))


def is_called_text(cell: str) -> bool:
    return name_words(cell) in (("text",), ("texts",))


def is_usual_name(cell: str) -> bool:
    words = name_words(cell)
    return bool(words) and words[-1] in _TEXT_NAMES


def choose_text(
    names: Mapping[Key, str], samples: Mapping[Key, Sequence[str]], file: str, noun: str
) -> Key:
    """Go by the name "text", then by other usual names, then by what the values look like."""
    amounts = {key: sum(len(v) for v in samples[key] if _is_wording(v)) for key in names}
    called_text = [key for key in names if is_called_text(names[key])]
    usual = [key for key in names if is_usual_name(names[key])]
    running = {key: None for key in names if _is_running_text(samples[key])}
    candidates = (
        called_text
        or [key for key in usual if key in running]
        or [*running, *(key for key in usual if amounts[key])]
        or [key for key in usual if not any(samples[key])]
        or (list(names) if len(names) == 1 else [])
    )
    advice = f"Give the name “text” to the one {noun} to read."
    if not candidates:
        raise FormatError(file, f"no {noun} is named “text” or holds running text. {advice}")
    best, *others = sorted(candidates, key=amounts.__getitem__, reverse=True)
    if others and amounts[best] < _CLEAR_LEAD * amounts[others[0]]:
        rivals = f"{quoted(names[best])} and {quoted(names[others[0]])}"
        raise FormatError(file, f"both {rivals} could be the text. {advice}")
    return best


def choose_label(names: Mapping[Key, str], text: Key) -> Key | None:
    """Return the id or the title that tells a curator which document this is."""
    ranked = [
        (len(words) > 1, _LABEL_NAMES.index(words[-1]), key)
        for key in names
        if key != text and (words := name_words(names[key])) and words[-1] in _LABEL_NAMES
    ]
    return min(ranked, key=lambda entry: entry[:2])[2] if ranked else None


def row_document(place: str, label: str, text: str) -> RowDocument | None:
    label = showable(label, _MAX_LABEL)
    text = storable(text)
    return RowDocument(showable(f"{place} ({label})" if label else place), text) if text else None


def _is_wording(value: str) -> bool:
    head = value[:200]
    return any(map(str.isalpha, head)) and not (head.isascii() and is_code(head))


def _is_running_text(values: Sequence[str]) -> bool:
    filled = [value for value in values if value]
    # Chinese and Japanese have no spaces, and say more in a character.
    lengths = [
        len(value) * (1 if " " in value else 0 if value.isascii() else 2)
        for value in filled
        if _is_wording(value)
    ]
    return bool(filled) and sum(lengths) >= _RUNNING_TEXT * len(filled)
