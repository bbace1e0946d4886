"""The columns that a file had beside the phrase, its group, its code and its count."""

from collections import defaultdict
from collections.abc import Sequence

from curation.concepts.models import Phrase, Source, SourceRow

SHOWN_VALUES = 3
READ_ROWS = 2000  # One phrase may stand on many thousands of rows.


def other_columns(phrases: Sequence[Phrase]) -> dict[int, dict[str, str]]:
    """Return, by phrase id, a few distinct values of each of its other columns."""
    rows = SourceRow.objects.live().filter(phrase__in=phrases)
    sources = Source.objects.in_bulk(rows.values_list("source", flat=True).distinct())
    values: dict[int, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for row in rows.first_of_each_phrase(READ_ROWS // max(len(phrases), 1)):
        source = sources[row.source_id]
        for position, (name, cell) in enumerate(zip(source.header, row.cells, strict=True)):
            if cell and position not in source.columns.values():
                values[row.phrase_id][name][cell] = None
    return {
        phrase.pk: {name: _few(list(cells)) for name, cells in values[phrase.pk].items()}
        for phrase in phrases
    }


def _few(cells: list[str]) -> str:
    return ", ".join(cells[:SHOWN_VALUES]) + (", …" if len(cells) > SHOWN_VALUES else "")
