"""List, create, edit, remove and borrow relation types."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.alignment.fits import releases_offered
from curation.concepts.models import IS_A
from curation.history.models import Change
from curation.history.recording import last_change
from curation.history.views import announce
from curation.projects.http import ProjectRequest, whole_number
from curation.relations.borrowing import on_offer, types_borrow
from curation.relations.forms import TypeForm
from curation.relations.listing import tallies
from curation.relations.models import RelationType
from curation.relations.types import type_create, type_edit, type_remove
from curation.relations.views.edges import edge_list
from ontologies.errors import InputError

EXAMPLES_A_PAGE = 8


def types(request: ProjectRequest) -> HttpResponse:
    project = request.project
    held = list(RelationType.objects.of(project).select_related("inverse"))
    counts = tallies(project, [IS_A, *(each.key for each in held)])
    context = {
        "hierarchy": counts[IS_A],
        "types": [(each, counts[each.key]) for each in held],
        "lenders": releases_offered(project, request.user).exclude(relations=[]).order_by("title"),
    }
    return render(request, "relations/types.html", context)


def edit(request: ProjectRequest, type_id: int | None = None) -> HttpResponse:
    """Without an id, this creates a type."""
    project, seen = request.project, last_change(request.project)
    relation = None if type_id is None else get_object_or_404(project.relation_types, pk=type_id)
    if relation and not relation.live and request.method != "POST":
        return redirect("relations:types", project.pk)
    form = TypeForm(request.POST or None, project, relation)
    if form.is_valid():
        try:
            change = _save(request, form, relation)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if change:
                announce(request, change)
            return redirect(change.link if change else request.path)
    context = {"form": form, "relation": relation, "seen": seen}
    if relation:
        context |= edge_list(
            request, IS_A if relation.inverts_is_a else relation.key, EXAMPLES_A_PAGE
        )
    return render(request, "relations/type.html", context)


@require_POST
def remove(request: ProjectRequest, type_id: int) -> HttpResponse:
    relation = get_object_or_404(request.project.relation_types, pk=type_id)
    announce(request, type_remove(relation=relation, actor=request.user))
    return redirect("relations:types", request.project.pk)


def borrow(request: ProjectRequest, release_id: int) -> HttpResponse:
    project = request.project
    release = get_object_or_404(releases_offered(project, request.user), pk=release_id)
    if request.method == "POST":
        ids = set(request.POST.getlist("relation"))
        change = types_borrow(project=project, actor=request.user, release=release, ids=ids)
        announce(request, change)
        return redirect(change.link)
    context = {"release": release, "offered": on_offer(project, release)}
    return render(request, "relations/borrow.html", context)


def _save(request: ProjectRequest, form: TypeForm, relation: RelationType | None) -> Change | None:
    actor, meaning = request.user, form.meaning()
    if relation is None:
        return type_create(project=request.project, actor=actor, meaning=meaning)
    if not form.has_changed():
        return None
    seen = whole_number(request.POST.get("seen"))
    return type_edit(relation=relation, actor=actor, meaning=meaning, seen=seen)
