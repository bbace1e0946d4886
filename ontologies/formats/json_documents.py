"""Read JSON Lines, one document a line, or a JSON list, one document an item."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ontologies.errors import FormatError
from ontologies.formats.documents import Document, Skipped, showable, storable
from ontologies.formats.problems import quoted
from ontologies.formats.text_columns import SAMPLE_ROWS, choose_label, choose_text, row_document

_MAX_DEPTH = 3
# Numbers stay as they are written, and a raw tab inside a text does no harm.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)

Fields = dict[str, str]


def json_documents(lines: Iterable[str], name: str) -> Iterator[Document | Skipped]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    number, first = next(numbered)
    if first.lstrip().startswith("[") or first.strip() == "{":
        text = "".join(chain(["\n" * (number - 1), first], lines))
        return _documents(_list_records(text, name), name)
    return _documents(_line_records(chain([(number, first)], numbered), name), name)


def _line_records(
    lines: Iterable[tuple[int, str]], name: str
) -> Iterator[tuple[str, Fields | None]]:
    for number, line in lines:
        try:
            fields = _fields(_DECODER.decode(line.rstrip(", \n")))
        except (ValueError, RecursionError):
            fields = None
        yield f"{name}, line {number}", fields


def _list_records(text: str, name: str) -> Iterator[tuple[str, Fields | None]]:
    try:
        whole = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise FormatError(name, "the JSON is cut off or not valid.", error.lineno) from error
    except RecursionError as error:
        raise FormatError(name, "the JSON is nested too deeply.") from error
    items = whole if isinstance(whole, list) else [whole]
    return ((f"{name}, item {number}", _fields(item)) for number, item in enumerate(items, 1))


def _fields(value: object, key: str = "", depth: int = 0) -> Fields:
    """Flatten a record, so that a text inside an object goes by a name such as `post.body`."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        fields: Fields = {}
        for inner, item in value.items():
            path = f"{key}.{inner}" if key else inner
            fields |= {path: item} if isinstance(item, str) else _fields(item, path, depth + 1)
        return fields
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    if isinstance(value, str) or value is None:
        return {key or "text": value or ""}
    return {}


def _documents(
    records: Iterator[tuple[str, Fields | None]], name: str
) -> Iterator[Document | Skipped]:
    head = list(islice(records, SAMPLE_ROWS))
    if head and all(fields is None for _, fields in head):
        raise FormatError(name, "this is not JSON Lines, which has one whole record on each line.")
    samples: dict[str, list[str]] = {}
    for _, fields in head:
        for key, value in (fields or {}).items():
            samples.setdefault(key, []).append(value)
    names = {key: storable(key) for key in samples}
    text = choose_text(names, samples, name, "key")
    label = choose_label(names, text)
    found = False
    for place, fields in chain(head, records):
        item: Document | Skipped | None
        if fields is None:
            item = Skipped(showable(place), "The line is cut off, or is not valid JSON.")
        elif text not in fields:
            item = Skipped(showable(place), f"The record has no text under {quoted(names[text])}.")
        else:
            item = row_document(place, fields.get(label, "") if label else "", fields[text])
        if item:
            found = True
            yield item
    if not found:
        raise FormatError(name, f"there is nothing under {quoted(names[text])}.")
