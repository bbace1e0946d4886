"""Show the texts that speak for an edge, with their words shaded by weight."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django.urls import reverse

from curation.corpus.models import Document
from curation.projects.models import Project
from models_ml.relations.values import Origin

SHADES = 4
CONTEXT = 220  # Characters that are kept on each side of the two names.
ORIGINS = {Origin.SENTENCE: "Your sentence", Origin.DEFINITION: "Definition"}


class Piece(NamedTuple):
    text: str
    shade: int = 0
    is_end: bool = False  # It names the head or the tail.


class Passage(NamedTuple):
    pieces: list[Piece]
    origin: str
    link: str = ""


def passages_shown(
    project: Project, stored: Sequence[dict[str, Any] | None]
) -> list[Passage | None]:
    """A passage of a document that has been removed is not shown."""
    ids = [each["document"] for each in stored if each and each["document"]]
    names = dict(Document.objects.of(project).filter(pk__in=ids).values_list("pk", "name"))
    shown: list[Passage | None] = []
    for each in stored:
        if each and each["origin"] in ORIGINS:
            shown.append(Passage(_pieces(each), ORIGINS[each["origin"]]))
        elif each and (pk := each["document"]) in names:
            link = reverse("corpus:document", args=[project.pk, pk])
            shown.append(Passage(_pieces(each), names[pk], link))
        else:
            shown.append(None)
    return shown


def _pieces(passage: dict[str, Any]) -> list[Piece]:
    text, ends = passage["text"], passage["ends"]
    looks = [(0, False)] * len(text)
    for start, end, weight in passage["weights"]:
        looks[start:end] = [(min(round(SHADES * weight), SHADES), False)] * len(text[start:end])
    for start, end in ends:
        looks[start:end] = [(shade, True) for shade, _ in looks[start:end]]
    first = text.rfind(" ", 0, max(min(ends)[0] - CONTEXT, 0)) + 1
    last = text.find(" ", max(ends)[1] + CONTEXT) % (len(text) + 1)
    pieces = [
        Piece("".join(text[at] for at in run), *look)
        for look, run in groupby(range(first, last), looks.__getitem__)
    ]
    return [Piece("… ")] * bool(first) + pieces + [Piece(" …")] * (last < len(text))
