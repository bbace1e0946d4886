"""Guess which columns of a table hold the phrase, its group, its code and its count."""

from dataclasses import dataclass

from ontologies.formats.headers import CERTAIN, is_code, is_number, name_words
from ontologies.formats.tables import Table

# The word that says what a column holds, the most telling first.
_NOUNS = {
    "phrase": "phrase verbatim text term expression mention utterance string wording keyword "
    "query name label title description desc value symptom diagnosis complaint response answer "
    "item entry begriff bezeichnung terme libelle texte frase texto termino",
    "group": "group cluster concept category gruppe groupe grupo gruppo groep",
    "code": "code id identifier key codigo codice kode",
    "count": "count frequency freq n occurrence total anzahl haufigkeit frequence frecuencia",
}
_ROLES = {
    noun: (role, rank) for role, nouns in _NOUNS.items() for rank, noun in enumerate(nouns.split())
}
_QUALIFIERS = {
    *("source", "src", "local", "raw", "original", "reported", "free", "input", "search", "my"),
    *("patient", "user", "job", "product", "record", "row", "list", "of", "number", "no", "s"),
}
_SAMPLE = 500


@dataclass(frozen=True)
class Columns:
    """Positions in the table's header."""

    phrase: int
    group: int | None = None
    code: int | None = None
    count: int | None = None


def weigh_column_name(cell: str) -> int:
    if name_words(cell) in (("phrase",), ("phrases",)):
        return CERTAIN
    return int(_role(cell) is not None)


def guess_columns(table: Table) -> Columns:
    """Go by the header's names, and by the cells for what the names leave open."""
    sample = table.rows[:_SAMPLE]
    values = [[row.cells[i] for row in sample if row.cells[i]] for i in range(len(table.header))]
    named = [(ranked, i) for i, name in enumerate(table.header) if (ranked := _role(name))]
    found: dict[str, int] = {}
    for (role, _), position in sorted(named, key=lambda pair: (not values[pair[1]], pair)):
        found.setdefault(role, position)
    if "phrase" not in found:
        free = [i for i in range(len(values)) if i not in found.values()]
        worded = [i for i in free if _wordiness(values[i])[0]]
        phrase = max(worded or range(len(values)), key=lambda i: _wordiness(values[i]))
        found = {role: i for role, i in found.items() if i != phrase} | {"phrase": phrase}
    if not named:
        for position, cells in enumerate(values):
            if position != found["phrase"] and cells:
                likely = _role_by_content(cells, after_phrase=position > found["phrase"])
                found.setdefault(likely, position)
    return Columns(found["phrase"], found.get("group"), found.get("code"), found.get("count"))


def _role(name: str) -> tuple[str, tuple[int, int]] | None:
    """Return what a column of this name holds, and a rank that puts plainer names first."""
    words = [word if word in _ROLES else _singular(word) for word in name_words(name)]
    nouns = [word for word in words if word not in _QUALIFIERS]
    if not nouns or not all(noun in _ROLES for noun in nouns):
        return None
    roles = [_ROLES[noun] for noun in nouns]
    role = roles[-1][0]
    if role != "count" and roles[0][0] == "group":  # "Group name" and "group id" name the group.
        return "group", (roles[0][1], 2 if role == "code" else len(words) - 1)
    return role, (min(place for kind, place in roles if kind == role), len(words))


def _singular(word: str) -> str:
    if word in _QUALIFIERS:
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def _wordiness(cells: list[str]) -> tuple[int, int]:
    words = {cell for cell in cells if not is_code(cell)}
    return len(words), sum(map(len, words))


def _role_by_content(cells: list[str], *, after_phrase: bool) -> str:
    """Return "" where nothing is clear: a wrong guess would join or split groups."""
    repeats = len(set(cells)) < len(cells)
    if all(map(is_number, cells)):
        padded = any(cell.startswith("0") and cell != "0" for cell in cells)
        if after_phrase and not padded:
            return "count"
    if all(map(is_code, cells)):
        return "group" if repeats and not after_phrase else "code"
    return "group" if repeats and not after_phrase else ""
