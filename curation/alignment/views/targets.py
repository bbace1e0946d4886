"""Pick an ontology and its branch."""

import hashlib
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from curation.alignment import fits
from curation.alignment.forms import OntologyForm
from curation.alignment.models import Target
from curation.alignment.targets import (
    import_ontology,
    ontology_import_start,
    target_choose,
    target_remove,
)
from curation.alignment.views.scope import target_in
from curation.concepts.models import Phrase
from curation.history.views import announce
from curation.jobs.models import State
from curation.projects.http import ProjectRequest, go_back
from curation.projects.services import upload_store
from ontologies.hierarchy import children
from ontologies.lookup import terms_labelled, terms_with_id

OFFERED_BRANCHES = 12


def choose_ontology(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        form = OntologyForm(request.POST, request.FILES)
        upload = upload_store(actor=request.user, file=form.chosen())
        language = form.cleaned_data["language"] or "en"
        job = ontology_import_start(project=request.project, upload=upload, language=language)
        return redirect("alignment:importing", request.project.pk, job.pk)
    context = _stored(request) | {"has_catalogue": bool(settings.CATALOGUE_URL)}
    if request.htmx and request.GET.get("shown") == context["shown"]:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # No button vanishes under a click.
    part = "#stored" if request.htmx else ""
    return render(request, f"alignment/choose_ontology.html{part}", context)


@require_POST
def compare_again(request: ProjectRequest) -> HttpResponse:
    fits.comparison_retry(request.project, request.user)
    return redirect("alignment:choose_ontology", request.project.pk)


def importing(request: ProjectRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id, kind=import_ontology.__name__)
    if request.htmx and not job.is_active:
        return HttpResponseClientRefresh()
    if job.state == State.DONE:
        return redirect("alignment:choose_branch", request.project.pk, job.result)
    part = "#progress" if request.htmx else ""
    return render(request, f"alignment/importing.html{part}", {"job": job})


def choose_branch(request: ProjectRequest, release_id: int) -> HttpResponse:
    release = get_object_or_404(fits.releases_offered(request.project, request.user), pk=release_id)
    targets = Target.objects.of(request.project).filter(release=release)
    if request.method == "POST":
        branch = request.POST.get("branch", "")
        target_choose(project=request.project, actor=request.user, release=release, branch=branch)
        return redirect(targets.get())
    target = targets.first()
    if words := request.GET.get("q", "").strip():
        found = terms_with_id(release, words)
        found += terms_labelled(release, words, limit=OFFERED_BRANCHES)
    else:
        found = list(children(release, "")[: OFFERED_BRANCHES + 1])
        if len(found) == 1:  # The only root is the whole ontology again.
            found = list(children(release, found[0].key)[:OFFERED_BRANCHES])
        found = [*release.terms.filter(key=target.branch), *found] if target else found
    branches = [term for term in dict.fromkeys(found) if term.child_count and not term.obsolete]
    context = {"release": release, "target": target, "branches": branches, "words": words}
    part = "#branches" if request.htmx else ""
    return render(request, f"alignment/choose_branch.html{part}", context)


@require_POST
def remove(request: ProjectRequest, target_id: int) -> HttpResponse:
    announce(request, target_remove(target=target_in(request, target_id), actor=request.user))
    return go_back(request)


def _stored(request: ProjectRequest) -> dict[str, Any]:
    """Describe the stored ontologies, and start comparing them if their ranking is out of date."""
    project, user = request.project, request.user
    # Read before the fits: a job that ends in between then leaves no need to start another.
    job = fits.comparison_latest(project, user)
    releases = list(fits.releases_offered(project, user).filter(live_count__gt=0).order_by("-pk"))
    ranked = []
    if releases and Phrase.objects.of(project).exists():
        ranked = fits.fits_ranked(project, releases)
        if not ranked and (job is None or job.state == State.DONE):
            job = fits.comparison_start(project, user)
    else:
        job = None
    in_use = sorted(Target.objects.of(project).values_list("release", flat=True))
    waiting = (job.pk, job.is_active) if job else None
    shown = ([(fit.pk, fit.stamp, fit.by_spelling) for fit in ranked] or waiting, releases, in_use)
    return {
        "releases": releases,
        "fits": ranked,
        "by_spelling": any(fit.by_spelling for fit in ranked),
        "job": job,
        "in_use": in_use,
        "shown": hashlib.sha256(repr(shown).encode()).hexdigest()[:16],
    }
