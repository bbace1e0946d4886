"""The text of a Word document: paragraphs, tables, text boxes and notes, with changes accepted."""

import re
import zipfile
from xml.parsers import expat

from ontologies.errors import FormatError
from ontologies.formats.archives import read_entry

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Deleted text, a text box's second copy, a paragraph's tab stops, and pronunciation guides.
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rt"}


def is_word(archive: zipfile.ZipFile) -> bool:
    return any(map(_BODY.fullmatch, archive.namelist()))


def word_text(archive: zipfile.ZipFile, name: str) -> str:
    names = archive.namelist()
    parts = [next(filter(_BODY.fullmatch, names)), *(part for part in _NOTES if part in names)]
    texts = [_part_text(read_entry(archive, archive.getinfo(part), name), name) for part in parts]
    return "\n".join(filter(None, map(str.strip, "\n".join(texts).split("\n"))))


def _part_text(xml: bytes, name: str) -> str:
    damaged = FormatError(name, "the Word document is damaged. Save or copy it again.")
    pieces: list[str] = []
    unseen_depth = 0
    parser = expat.ParserCreate(namespace_separator=" ")

    def start(element: str, _: dict[str, str]) -> None:
        nonlocal unseen_depth
        tag = element.rpartition(" ")[2]
        if unseen_depth or tag in _UNSEEN:
            unseen_depth += 1
        elif tag == "t":
            parser.CharacterDataHandler = pieces.append
        elif tag in _MARKS:
            pieces.append(_MARKS[tag])

    def end(element: str) -> None:
        nonlocal unseen_depth
        parser.CharacterDataHandler = None
        if unseen_depth:
            unseen_depth -= 1
        elif element.endswith(" p"):
            pieces.append("\n")

    def refuse_doctype(*_: object) -> None:
        raise damaged  # Word never writes one, and its entities could expand without end.

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(xml, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise damaged from error
    return "".join(pieces)
