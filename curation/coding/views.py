"""The Coded text screen, and its tables."""

import io

from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import render

from curation.alignment.models import Target
from curation.alignment.views.exchange import SHEET_WRITERS, attachment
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


def download(request: ProjectRequest, suffix: str) -> HttpResponse:
    file = io.BytesIO()
    SHEET_WRITERS[suffix](file, HEADER, coded_rows(request.project, chosen_target(request)))
    return attachment(file, f"{request.project.name} mentions", suffix)
