"""Split CSV and its relatives into records, each with the line that it starts on."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ontologies.errors import FormatError

Record = tuple[int, list[str]]

PLAIN_LINES = "\n"
MAX_LINES = 5_000_000
_QUOTED_CELL = r' *"((?:[^"]|"")*+)" *'


def split_lines(text: str, name: str) -> list[str]:
    """Keep the line ends. Unlike `str.splitlines`, break only where an editor would."""
    lines = list(islice(io.StringIO(text, newline=""), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise FormatError(name, f"the file has more than {MAX_LINES:,} lines.")
    return lines


def read_records(
    lines: Sequence[str], name: str, separator: str, *, skip: int = 0, padded: bool = True
) -> Iterator[Record]:
    """Yield the records that hold something. With `padded`, spaces may precede a quote."""
    if separator == PLAIN_LINES:
        numbered = islice(enumerate(lines, 1), skip, None)
        yield from ((number, [line.rstrip("\r\n")]) for number, line in numbered if line.strip())
        return
    position = skip
    while position < len(lines):
        start = position
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=padded)
        try:
            for cells in reader:
                if "".join(cells).strip():
                    yield position + 1, cells
                position = start + reader.line_num
        except csv.Error:
            position += 1
            yield position, _split_loosely(lines[position - 1], separator, name, position)


def _split_loosely(line: str, separator: str, name: str, number: int) -> list[str]:
    """Keep quotes that are part of the text, as in `"burning" feeling`."""
    mark = re.escape(separator)
    cell = re.compile(f"{_QUOTED_CELL}{mark}|([^{mark}]*){mark}")
    cells = []
    for found in cell.finditer(line.rstrip("\r\n") + separator):
        in_quotes, bare = found.groups()
        if in_quotes is None and bare.lstrip().startswith('"') and bare.count('"') % 2:
            cause = "a quote opens here and is never closed. Close it, or check for a cut-off file."
            raise FormatError(name, cause, number)
        cells.append(bare if in_quotes is None else in_quotes.replace('""', '"'))
    return cells
