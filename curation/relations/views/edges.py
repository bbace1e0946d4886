"""List edges, and add or remove them by hand."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from curation.concepts.models import UNRELATED, Group
from curation.history.views import announce
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest, go_back, whole_number
from curation.relations.edges import edge_add, edge_remove
from curation.relations.forms import EdgeForm
from curation.relations.listing import listed, statements_found
from curation.relations.wording import relation_names

EDGES_A_PAGE = 50


def edges(request: ProjectRequest) -> HttpResponse:
    project = request.project
    group = Group.objects.of(project).filter(pk=whole_number(request.GET.get("group"))).first()
    context = edge_list(request, request.GET.get("type", ""), EDGES_A_PAGE, group)
    return render(request, "relations/edges.html", context)


def edge_list(
    request: ProjectRequest, relation: str, size: int, group: Group | None = None
) -> dict[str, Any]:
    names, words = relation_names(request.project), request.GET.get("q", "").strip()[:200]
    relation = relation if relation in names else ""
    found = statements_found(request.project, words=words, group=group)
    shown = found.filter(relation=relation) if relation else found.edges()
    page = Paginator(shown, size).get_page(request.GET.get("page"))
    return {
        "page": page,
        "edges": listed(page, names),
        "unrelated": 0 if relation else found.filter(relation=UNRELATED).count(),
        "names": names,
        "chosen": relation,
        "usual": relation or request.session.get("relation", ""),
        "words": words,
        "about": group,
    }


@require_POST
def add(request: ProjectRequest) -> HttpResponse:
    """The page sends this by script, so that a refusal leaves the form as it was."""
    data = valid_data(EdgeForm(request.POST))
    for end in ("head", "tail"):
        data[end] = get_object_or_404(request.project.groups, pk=data[end])
    announce(request, change := edge_add(actor=request.user, **data))
    request.session["relation"] = data["relation"]
    return JsonResponse({"summary": str(change)})


@require_POST
def remove(request: ProjectRequest, statement_id: int) -> HttpResponse:
    statement = get_object_or_404(request.project.statements, pk=statement_id)
    announce(request, edge_remove(statement=statement, actor=request.user))
    return go_back(request)
