"""Tell a table from a plain list whose lines hold commas, and find its separator."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from ontologies.errors import FormatError
from ontologies.formats import headers
from ontologies.formats.delimited import PLAIN_LINES, Record, read_records
from ontologies.formats.files import plain_name
from ontologies.formats.headers import CERTAIN, Vocabulary, filled, weigh

SEPARATORS = "\t,;|"
_SAMPLE = 300
_NO_EVIDENCE = (0, 0.0, 0)


def guess_separator(lines: Sequence[str], name: str, vocabulary: Vocabulary) -> str:
    declared = plain_name(name).suffix.lower() in (".csv", ".tsv")
    whole_lines = _sample(lines, PLAIN_LINES)
    header = headers.find_named_header(whole_lines, vocabulary)
    one_column = header is not None and not set(SEPARATORS) & set(whole_lines[header][1][0])
    evidence = {
        separator: _evidence(lines, separator, vocabulary, declared, one_column)
        for separator in SEPARATORS
    }
    best = max(evidence, key=evidence.__getitem__)
    if evidence[best] > _NO_EVIDENCE:
        return best
    return _for_one_column(lines, name, must_be_csv=declared)


def _sample(lines: Sequence[str], separator: str, *, padded: bool = True) -> list[Record]:
    records: list[Record] = []
    with suppress(FormatError):  # Reported when the whole file is read, if this separator wins.
        records.extend(islice(read_records(lines, "", separator, padded=padded), _SAMPLE))
    return records


def _evidence(
    lines: Sequence[str], separator: str, vocabulary: Vocabulary, declared: bool, one_column: bool
) -> tuple[int, float, int]:
    """Rank a separator by the column names it reveals, then by how evenly it splits the rows."""
    records = _sample(lines, separator, padded=False)
    if not records:
        return _NO_EVIDENCE
    start, has_header = headers.find_header(records, vocabulary)
    table = records[start:]
    width, rows = Counter(len(cells) for _, cells in table).most_common(1)[0]
    evenness = rows / len(table)
    names = weigh(table[0], vocabulary) if has_header and len(table[0][1]) > 1 else 0
    if names >= CERTAIN:
        return names, evenness, width
    split = [record for record in table if len(record[1]) > 1]
    if separator == "\t":
        is_table = sum(len(filled(record)) > 1 for record in split) * 2 >= len(table)
        # Tabs are never punctuation, so they outrank any other even split.
        return (names, evenness + 1, width) if is_table else _NO_EVIDENCE
    if not split or (one_column and not has_header):
        return _NO_EVIDENCE
    counted = sum(headers.is_number(filled(record)[-1]) for record in split if filled(record))
    if counted * 2 < len(split) and _reads_as_prose(split) and not (names and evenness == 1):
        return _NO_EVIDENCE
    if names:
        is_table = len(split) * 2 > len(table)
    elif declared or counted * 2 >= len(split):
        is_table = width > 1 and evenness > 0.6 and not (one_column and start == 0)
    else:
        is_table = width > 1 and evenness >= 0.9 and len(table) > 1
    return (names, evenness, width) if is_table else _NO_EVIDENCE


def _reads_as_prose(records: Sequence[Record]) -> bool:
    """People put a space after a comma. Programs that write tables do not."""
    return sum(cells[1].startswith(" ") for _, cells in records) * 2 >= len(records)


def _for_one_column(lines: Sequence[str], name: str, *, must_be_csv: bool) -> str:
    """Spreadsheets quote a lone column's cells too. Find a separator that only undoes that."""
    if not any(line.startswith('"') for line in lines):
        return PLAIN_LINES
    unclosed = []
    for separator in ",\t;|":
        try:
            if all(len(cells) == 1 for _, cells in read_records(lines, name, separator)):
                return separator
        except FormatError as error:
            unclosed.append(error)
    if unclosed and must_be_csv:
        raise max(unclosed, key=lambda error: error.line or 0)
    return PLAIN_LINES
