from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm
from django.core.files import File
from django.core.files.base import ContentFile

from curation.projects.http import whole_number
from curation.projects.models import User
from ontologies.errors import InputError

MAX_UPLOAD_GB = 4
MOST_IDS = 20_000


class OwnerForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


class FileForm(forms.Form):
    """A chosen file, or else pasted text."""

    file = forms.FileField(required=False, allow_empty_file=True)
    pasted = forms.CharField(required=False, strip=False)

    def clean(self) -> dict[str, Any]:
        file, pasted = self.cleaned_data.get("file"), self.cleaned_data.get("pasted", "")
        if file is not None and file.size > MAX_UPLOAD_GB * 2**30:
            raise forms.ValidationError(f"{file.name} is over the limit of {MAX_UPLOAD_GB} GB.")
        if file is None and not pasted.strip():
            raise forms.ValidationError("Nothing was sent. Choose a file first.")
        if file is None:
            file = ContentFile(pasted.encode("utf-8-sig"), name="Pasted text")
        return self.cleaned_data | {"file": file}

    def chosen(self) -> "File[bytes]":
        file: File[bytes] = valid_data(self)["file"]
        return file


class IdsField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(required=False)

    def clean(self, value: Any) -> list[int]:
        return id_list(super().clean(value))


def id_list(text: str) -> list[int]:
    """Read ids that are parted by spaces, since a form may have only so many fields."""
    ids = list(map(whole_number, text.split()))
    if len(ids) > MOST_IDS:
        raise InputError(f"Select at most {MOST_IDS:,} at a time.")
    return ids


def valid_data(form: forms.BaseForm) -> dict[str, Any]:
    """Return a form's cleaned values, or refuse with its errors in one message."""
    if form.is_valid():
        return form.cleaned_data
    faults = (
        f"{form[name].label}: {fault}" if name in form.fields else str(fault)
        for name, errors in form.errors.items()
        for fault in errors
    )
    raise InputError(" ".join(faults))
