"""The Coded text screen, and its tables."""

import io

from django.http import HttpResponse
from django.shortcuts import render

from curation.alignment.models import Target
from curation.alignment.views.exchange import SHEET_WRITERS, attachment
from curation.alignment.views.scope import chosen_target
from curation.coding.chart import mentions_in, term_chart
from curation.coding.table import HEADER, coded_rows
from curation.corpus.sightings import counting_start_if_due, mentions_by_group
from curation.projects.http import ProjectRequest


def coded(request: ProjectRequest) -> HttpResponse:
    if not request.htmx:  # In case the last count was cancelled.
        counting_start_if_due(request.project)
    target, mentions = chosen_target(request), mentions_by_group(request.project)
    context = {
        "target": target,
        "targets": Target.objects.of(request.project),
        "mentions": mentions_in(mentions, mentions),
        "chart": term_chart(target, mentions, request.GET.get("term", "")) if target else None,
    }
    return render(request, "coding/coded.html", context)


def download(request: ProjectRequest, suffix: str) -> HttpResponse:
    file = io.BytesIO()
    SHEET_WRITERS[suffix](file, HEADER, coded_rows(request.project, chosen_target(request)))
    return attachment(file, f"{request.project.name} mentions", suffix)
