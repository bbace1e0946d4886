from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from curation.history.models import Change
from curation.history.recording import KINDS
from curation.history.undo import change_reverse
from curation.projects.http import ProjectRequest, go_back, whole_number
from curation.projects.models import User

PAGE_SIZE = 50


def announce(request: HttpRequest, change: Change) -> None:
    """Tell the user on the next page what was done, with a button that undoes it."""
    undo_url = reverse("history:reverse", args=[change.project_id, change.pk])
    messages.success(request, str(change), extra_tags="" if change.is_undo else undo_url)


def history(request: ProjectRequest) -> HttpResponse:
    changes = request.project.changes.select_related("actor").defer("edits").order_by("-pk")
    if kind := request.GET.get("kind"):
        changes = changes.filter(kind=kind)
    if person := whole_number(request.GET.get("person")):
        changes = changes.filter(actor=person)
    if words := request.GET.get("q", "").strip():
        changes = changes.filter(summary__icontains=words)
    changes = changes.annotate(reversal=F("reversed_by"))
    context = {
        "page": Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page")),
        "kinds": KINDS,
        "people": User.objects.filter(memberships__project=request.project),
        "person": person,
    }
    return render(request, "history/history.html", context)


@require_POST
def reverse_change(request: ProjectRequest, change_id: int) -> HttpResponse:
    change = get_object_or_404(request.project.changes, pk=change_id)
    announce(request, change_reverse(change=change, actor=request.user))
    return go_back(request)
