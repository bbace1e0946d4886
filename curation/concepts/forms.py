import zlib
from typing import Any

from django import forms

from ontologies.formats.phrases import MAX_LENGTH, Columns, guess_columns
from ontologies.formats.tables import Table, TableOptions

SEPARATORS = {
    "comma": (",", "Comma"),
    "semicolon": (";", "Semicolon"),
    "tab": ("\t", "Tab"),
    "bar": ("|", "Vertical bar"),
    "lines": ("\n", "None: one phrase a line"),
}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1251": "Cyrillic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
ROLES = ("phrase", "group", "code", "count")


def layout_of(table: Table) -> str:
    """Identify a table's columns, so that choices made for one reading never apply to another."""
    return str(zlib.crc32(repr((table.sheet, table.header)).encode()))


class PreviewForm(forms.Form):
    """How to read a table. Whatever is left out is guessed."""

    name = forms.CharField(required=False, max_length=200, label="Project name")
    sheet = forms.CharField(required=False, strip=False)
    separator = forms.ChoiceField(required=False, choices=[(key, key) for key in SEPARATORS])
    encoding = forms.ChoiceField(required=False, choices=ENCODINGS)
    header_line = forms.IntegerField(required=False, min_value=0)
    groupless = forms.ChoiceField(required=False, choices=[("own", "own"), ("review", "review")])
    layout = forms.CharField(required=False)
    phrase = forms.IntegerField(required=False, min_value=0)
    group = forms.IntegerField(required=False, min_value=0)
    code = forms.IntegerField(required=False, min_value=0)
    count = forms.IntegerField(required=False, min_value=0)

    def options(self) -> TableOptions:
        data = self.cleaned_data
        separator = SEPARATORS[data["separator"]][0] if data["separator"] else ""
        return TableOptions(data["sheet"], separator, data["encoding"], data["header_line"])

    def columns(self, table: Table) -> Columns:
        data = self.cleaned_data
        if data["layout"] != layout_of(table) or data["phrase"] is None:
            return guess_columns(table)
        return Columns(*(data[role] for role in ROLES))


class GroupForm(forms.Form):
    name = forms.CharField(max_length=MAX_LENGTH)
    definition = forms.CharField(required=False, max_length=10_000)
    seen = forms.IntegerField(required=False, min_value=0)


class MoveForm(forms.Form):
    """Ticked phrases, or all that the filter shows, and where they go."""

    everything = forms.BooleanField(required=False)
    split = forms.CharField(required=False, max_length=MAX_LENGTH)  # The new half's name.
    total = forms.IntegerField(min_value=0)
    to = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    name = forms.CharField(required=False, max_length=MAX_LENGTH)

    def clean(self) -> dict[str, Any]:
        if not (any(map(self.cleaned_data.get, ("to", "name", "split"))) or self.errors):
            raise forms.ValidationError("Choose a group, or type the name of a new one.")
        return self.cleaned_data
