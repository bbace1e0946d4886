"""The Groups screen."""

from django.core.paginator import Paginator
from django.db.models.functions import Length, Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.concepts.columns import other_columns
from curation.concepts.forms import GroupForm, MoveForm
from curation.concepts.models import Group, Phrase, PhraseQuerySet
from curation.concepts.services import group_create, group_edit, group_remove, phrases_move
from curation.history.views import announce
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest, go_back, whole_number

GROUPS_A_PAGE = 100
PHRASES_A_PAGE = 50
OFFERED_GROUPS = 8


def groups(request: ProjectRequest) -> HttpResponse:
    project, words = request.project, request.GET.get("q", "")
    listed = Group.objects.of(project).matching(project, words).by_mentions()
    if request.GET.get("sort") == "name":
        listed = listed.order_by(Lower("name"), "number")
    group = Group.objects.of(project).filter(pk=whole_number(request.GET.get("group"))).first()
    phrases = _shown_phrases(request, group).select_related("group").by_mentions()
    page = Paginator(phrases, PHRASES_A_PAGE).get_page(request.GET.get("page"))
    others = other_columns(list(page))
    names = list(dict.fromkeys(name for values in others.values() for name in values))
    context = {
        "groups": Paginator(listed, GROUPS_A_PAGE).get_page(request.GET.get("groups_page")),
        "group": group,
        "page": page,
        "column_names": names,
        "has_codes": any(phrase.code for phrase in page),
        "rows": [(phrase, [others[phrase.pk].get(name, "") for name in names]) for phrase in page],
    }
    return render(request, "concepts/groups.html", context)


def destinations(request: ProjectRequest) -> HttpResponse:
    """Offer groups to move phrases to, as the user types."""
    name = request.GET.get("name", "").strip()
    live = Group.objects.of(request.project)
    named = live.filter(name__icontains=name).order_by(Length("name"), "number")
    holding = live.matching(request.project, name).by_mentions()
    found = list(
        dict.fromkeys([*named[: OFFERED_GROUPS if name else 0], *holding[:OFFERED_GROUPS]])
    )
    is_new = name and not live.filter(name=name).exists()
    context = {"found": found[:OFFERED_GROUPS], "new_name": name if is_new else ""}
    return render(request, "concepts/_destinations.html", context)


@require_POST
def create(request: ProjectRequest) -> HttpResponse:
    name = valid_data(GroupForm(request.POST))["name"]
    change = group_create(project=request.project, actor=request.user, name=name)
    announce(request, change)
    return redirect(change.link)


@require_POST
def edit(request: ProjectRequest, group_id: int) -> HttpResponse:
    group, data = _group(request, group_id), valid_data(GroupForm(request.POST))
    if (data["name"], data["definition"]) != (group.name, group.definition):
        data["seen"] = data["seen"] or 0
        announce(request, group_edit(group=group, actor=request.user, **data))
    return go_back(request)


@require_POST
def remove(request: ProjectRequest, group_id: int) -> HttpResponse:
    announce(request, group_remove(group=_group(request, group_id), actor=request.user))
    return redirect("concepts:groups", request.project.pk)


@require_POST
def move(request: ProjectRequest) -> HttpResponse:
    data = valid_data(MoveForm(request.POST))
    shown_group = whole_number(request.GET.get("group"))
    phrases = _shown_phrases(request, _group(request, shown_group) if shown_group else None)
    ticked = set(map(whole_number, request.POST.getlist("phrase")))
    change = phrases_move(
        project=request.project,
        actor=request.user,
        phrases=phrases if data["everything"] else phrases.filter(pk__in=ticked),
        expected=data["total"] if data["everything"] else len(ticked),
        to=_group(request, data["to"]) if data["to"] else data["name"],
    )
    announce(request, change)
    return go_back(request)


def _group(request: ProjectRequest, group_id: int) -> Group:
    # Removed groups are found too, so that the service can say what happened to them.
    return get_object_or_404(request.project.groups, pk=group_id)


def _shown_phrases(request: ProjectRequest, group: Group | None) -> PhraseQuerySet:
    phrases = Phrase.objects.of(request.project)
    return phrases.filter(group=group) if group else phrases.matching(request.GET.get("q", ""))
