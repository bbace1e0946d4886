"""Pick an ontology and its branch."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from curation.alignment.forms import OntologyForm
from curation.alignment.models import Target
from curation.alignment.targets import (
    import_ontology,
    ontology_import_start,
    target_choose,
    target_remove,
)
from curation.alignment.views.scope import target_in
from curation.history.views import announce
from curation.jobs.models import State
from curation.projects.http import ProjectRequest, go_back
from curation.projects.services import upload_store
from ontologies.hierarchy import children
from ontologies.lookup import terms_labelled, terms_with_id
from ontologies.models import Release, ReleaseQuerySet

OFFERED_BRANCHES = 12


def choose_ontology(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        form = OntologyForm(request.POST, request.FILES)
        upload = upload_store(actor=request.user, file=form.chosen())
        language = form.cleaned_data["language"] or "en"
        job = ontology_import_start(project=request.project, upload=upload, language=language)
        return redirect("alignment:importing", request.project.pk, job.pk)
    context = {"releases": _releases(request).order_by("-pk")}
    return render(request, "alignment/choose_ontology.html", context)


def importing(request: ProjectRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id, kind=import_ontology.__name__)
    if request.htmx and not job.is_active:
        return HttpResponseClientRefresh()
    if job.state == State.DONE:
        return redirect("alignment:choose_branch", request.project.pk, job.result)
    part = "#progress" if request.htmx else ""
    return render(request, f"alignment/importing.html{part}", {"job": job})


def choose_branch(request: ProjectRequest, release_id: int) -> HttpResponse:
    release = get_object_or_404(_releases(request), pk=release_id)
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


def _releases(request: ProjectRequest) -> ReleaseQuerySet:
    """Return what the user imported, and what this project aligns with."""
    own = Release.objects.visible_to(request.user).values("pk")
    return Release.objects.filter(
        Q(pk__in=own) | Q(pk__in=request.project.targets.values("release"))
    )
