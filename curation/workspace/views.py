"""The pages that span a whole project, or all of them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.alignment import status
from curation.alignment.cards import search_options
from curation.alignment.models import Target
from curation.concepts.models import Group, Phrase
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest, SignedInRequest, go_back
from curation.projects.models import Project, Role
from curation.projects.services import project_create
from curation.relations.queues import SCREEN as RELATIONS
from curation.review.kinds import Kind, kinds
from curation.review.listing import waiting_counts
from curation.review.screens import REVIEW, Screen
from curation.upkeep.models import Policy
from curation.workspace.demo import demo_open
from ontologies.errors import InputError
from ontologies.formats.phrases import MAX_LENGTH

RECENT_CHANGES = 8
FOUND_OF_A_KIND = 5


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)


def home(request: SignedInRequest) -> HttpResponse:
    listed = []
    for project in Project.objects.visible_to(request.user):
        target = Target.objects.of(project).first()
        listed.append((project, target, status.progress(target)[0] if target else None))
    return render(request, "workspace/home.html", {"listed": listed})


@require_POST
def demo(request: SignedInRequest) -> HttpResponse:
    return redirect("alignment:align", demo_open(owner=request.user).pk)


@require_POST
def from_documents(request: SignedInRequest) -> HttpResponse:
    project = project_create(owner=request.user, name=valid_data(NameForm(request.POST))["name"])
    return redirect("corpus:corpus", project.pk)


def overview(request: ProjectRequest) -> HttpResponse:
    project = request.project
    changes = project.changes.select_related("actor").defer("edits").order_by("-pk")
    context = {
        "standings": [(target, *status.progress(target)) for target in Target.objects.of(project)],
        "group_count": Group.objects.of(project).count(),
        "phrase_count": Phrase.objects.of(project).exclude(group=None).count(),
        "waiting": [(screen, _queues(project, screen)) for screen in (REVIEW, RELATIONS)],
        "ungrouped": Phrase.objects.of(project).filter(group=None).count(),
        "changes": changes[:RECENT_CHANGES],
    }
    return render(request, "workspace/overview.html", context)


def find(request: ProjectRequest) -> HttpResponse:
    project, words = request.project, request.GET.get("q", "").strip()[:MAX_LENGTH]
    context: dict[str, Any] = {"words": words}
    if words:
        groups = Group.objects.of(project).filter(name__icontains=words).by_mentions()
        phrases = Phrase.objects.of(project).matching(words).select_related("group").by_mentions()
        context |= {"groups": groups[:FOUND_OF_A_KIND], "phrases": phrases[:FOUND_OF_A_KIND]}
        context["terms"] = [
            (target, option)
            for target in Target.objects.of(project)
            for option in search_options(target, words)[:FOUND_OF_A_KIND]
        ]
    return render(request, "workspace/_found.html", context)


def settings(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        _require_owner(request)
        project.name = valid_data(NameForm(request.POST))["name"]
        project.save(update_fields=["name"])
        messages.success(request, "The project is renamed.")
        return go_back(request)
    context = {
        "targets": Target.objects.of(project),
        "sources": project.sources.filter(live=True),
        "rule": Policy.rule_of(project),
    }
    return render(request, "workspace/settings.html", context)


@require_POST
def delete(request: ProjectRequest) -> HttpResponse:
    _require_owner(request)
    name = request.project.name
    if request.POST.get("name", "").strip() != name:
        raise InputError("Nothing was deleted: the name that you typed is not the project’s.")
    request.project.delete()
    messages.success(request, f"Deleted “{name}”.")
    return redirect("workspace:home")


def _queues(project: Project, screen: Screen) -> list[tuple[Kind, int]]:
    counts = waiting_counts(project, screen)
    return [(kind, counts[kind.key]) for kind in kinds(screen) if counts[kind.key]]


def _require_owner(request: ProjectRequest) -> None:
    if request.role != Role.OWNER:
        raise PermissionDenied("Only the project’s owner can do this.")
