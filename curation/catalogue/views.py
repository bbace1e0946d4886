"""Search the catalogue, and follow an installation."""

from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from curation.catalogue.entries import search
from curation.catalogue.installing import (
    install_ontology,
    installed_releases,
    ontology_install_start,
)
from curation.catalogue.registry import registry_load
from curation.jobs.models import State
from curation.projects.http import ProjectRequest
from curation.projects.models import Role
from ontologies.errors import InputError

PAGE_SIZE = 25


@require_safe
def catalogue(request: ProjectRequest) -> HttpResponse:
    words = request.GET.get("q", "").strip()
    context: dict[str, Any] = {"words": words, "is_on": bool(settings.CATALOGUE_URL)}
    try:
        registry = registry_load(renew=not request.htmx)  # Typing never waits for the network.
    except InputError as error:
        if request.htmx:
            return HttpResponseClientRefresh()
        return render(request, "catalogue/unavailable.html", context | {"trouble": str(error)})
    page = Paginator(search(registry.entries, words), PAGE_SIZE).get_page(request.GET.get("page"))
    installed = installed_releases(request.user)
    context |= {
        "registry": registry,
        "page": page,
        "rows": [(entry, installed.get(entry.id)) for entry in page],
        "may_install": request.role != Role.VIEWER,
    }
    part = "#results" if request.htmx else ""
    return render(request, f"catalogue/catalogue.html{part}", context)


@require_POST
def install(request: ProjectRequest) -> HttpResponse:
    entry = registry_load().installable(request.POST.get("ontology", ""))
    job = ontology_install_start(project=request.project, actor=request.user, entry=entry)
    return redirect("catalogue:installing", request.project.pk, job.pk)


def installing(request: ProjectRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id, kind=install_ontology.__name__)
    if request.htmx:
        if not job.is_active:
            return HttpResponseClientRefresh()
        return render(request, "catalogue/installing.html#progress", {"job": job})
    if job.state == State.DONE:
        return redirect("alignment:choose_branch", request.project.pk, job.result)
    return render(request, "catalogue/installing.html", {"job": job})
