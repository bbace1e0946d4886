"""The relation model's settings and its state."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.alignment.fits import releases_offered
from curation.history.views import announce
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest, go_back
from curation.relations.forms import NO_SOURCE, SUGGESTED, SetupForm
from curation.relations.models import Method, Setup
from curation.relations.setup import setup_ensure, setup_set
from curation.relations.sources import sources_ranked
from curation.relations.training import training_start


def setup(request: ProjectRequest) -> HttpResponse:
    project = request.project
    held = Setup.objects.filter(project=project).first() or Setup(project=project)
    if request.method == "POST":
        data, source = valid_data(SetupForm(request.POST)), held.source
        if data["source"] in (SUGGESTED, NO_SOURCE):
            source = None
        elif int(data["source"]) != held.source_id:  # A teammate's choice may stay.
            source = get_object_or_404(releases_offered(project, request.user), pk=data["source"])
        change = setup_set(
            project=project,
            actor=request.user,
            method=Method(data["method"]),
            source=source,
            suggests_source=data["source"] == SUGGESTED,
        )
        announce(request, change)
        return redirect("relations:relations", project.pk)
    sources = sources_ranked(project, request.user)
    if held.source and held.source not in dict(sources):
        sources.append((held.source, []))
    return render(request, "relations/setup.html", {"setup": held, "sources": sources})


def status(request: ProjectRequest) -> HttpResponse:
    return render(request, "relations/_status.html")


@require_POST
def retrain(request: ProjectRequest) -> HttpResponse:
    setup_ensure(request.project, request.user)
    training_start(request.project)
    return go_back(request)
