"""The Coded text screen, and its tables."""

import tempfile

from django.db.models import Sum
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from curation.alignment.models import Target
from curation.alignment.views.exchange import SHEET_WRITERS
from curation.alignment.views.scope import chosen_target
from curation.coding.chart import term_chart
from curation.coding.table import HEADER, coded_rows
from curation.corpus.models import Sighting
from curation.projects.http import ProjectRequest


def coded(request: ProjectRequest) -> HttpResponse:
    sightings = Sighting.objects.filter(phrase__project=request.project, phrase__live=True)
    target = chosen_target(request)
    context = {
        "target": target,
        "targets": Target.objects.of(request.project),
        "mentions": sightings.aggregate(total=Sum("mentions"))["total"],
        "chart": term_chart(target, request.GET.get("term", "")) if target else None,
    }
    return render(request, "coding/coded.html", context)


def download(request: ProjectRequest, suffix: str) -> FileResponse:
    # The whole file is written first, so that a failure shows an error. The response closes it.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    SHEET_WRITERS[suffix](file, HEADER, coded_rows(request.project, chosen_target(request)))
    file.seek(0)
    name = f"{slugify(request.project.name, allow_unicode=True)}-mentions.{suffix}".lstrip("-")
    return FileResponse(file, as_attachment=True, filename=name)
