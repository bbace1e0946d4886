"""The Groups screen."""

from django.core.paginator import Paginator
from django.db.models.functions import Length, Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.concepts.columns import other_columns
from curation.concepts.forms import GroupForm, MoveForm
from curation.concepts.hierarchy import Links, group_remove, parent_set
from curation.concepts.models import UNGROUPED, Group, Phrase, PhraseQuerySet, Statement
from curation.concepts.reshaping import group_split, groups_merge, merge_consequences
from curation.concepts.services import group_create, group_edit, phrases_move
from curation.concepts.tree import tree_rows
from curation.history.recording import last_change
from curation.history.views import announce
from curation.projects.forms import id_list, valid_data
from curation.projects.http import ProjectRequest, go_back, whole_number

GROUPS_A_PAGE = 100
PHRASES_A_PAGE = 50
OFFERED_GROUPS = 8
PREVIEWED_PHRASES = 15


def groups(request: ProjectRequest) -> HttpResponse:
    project, words = request.project, request.GET.get("q", "").strip()
    wanted = whole_number(request.GET.get("group"))
    group = Group.objects.of(project).filter(pk=wanted).first()
    if wanted and not group:
        for merged, heir in Group.objects.successors(project):
            if merged.pk == wanted:
                return redirect(f"{request.path}?group={heir}")
    ordered, links = Group.objects.of(project).by_mentions(), Links(project)
    if request.GET.get("sort") == "name":
        ordered = ordered.order_by(Lower("name"), "number")
    roots = ordered.exclude(pk__in=Statement.objects.hierarchy(project).values("head"))
    if words:  # What a search finds is listed flat.
        roots = ordered.matching(project, words)
        links.children.clear()
    number: str | int | None = request.GET.get("groups_page")
    if group and not number:
        near = links.lineage(group.pk)
        places = (at for at, pk in enumerate(roots.values_list("pk", flat=True)) if pk in near)
        number = next(places, 0) // GROUPS_A_PAGE + 1
    listed = Paginator(roots, GROUPS_A_PAGE).get_page(number)
    phrases = _shown_phrases(request, group).select_related("group").by_mentions()
    page = Paginator(phrases, PHRASES_A_PAGE).get_page(request.GET.get("page"))
    others = other_columns(list(page))
    names = list(dict.fromkeys(name for values in others.values() for name in values))
    context = {
        "groups": listed,
        "tree": tree_rows(listed, ordered, links, group),
        "group": group,
        "parents": ordered.filter(pk__in=links.parents.get(group.pk, [])) if group else [],
        "ungrouped": Phrase.objects.of(project).filter(group=None).count(),
        "shows_ungrouped": request.GET.get("group") == UNGROUPED,
        "page": page,
        "column_names": names,
        "has_codes": any(phrase.code for phrase in page),
        "rows": [(phrase, [others[phrase.pk].get(name, "") for name in names]) for phrase in page],
    }
    return render(request, "concepts/groups.html", context)


def destinations(request: ProjectRequest) -> HttpResponse:
    """Offer groups as the user types, and a new one unless `only` is set."""
    name = request.GET.get("name", "").strip()
    live = Group.objects.of(request.project)
    others = live.exclude(pk=whole_number(request.GET.get("except")))
    named = others.filter(name__icontains=name).order_by(Length("name"), "number")
    holding = others.matching(request.project, name).by_mentions()
    found = list(
        dict.fromkeys([*named[: OFFERED_GROUPS if name else 0], *holding[:OFFERED_GROUPS]])
    )
    is_new = name and "only" not in request.GET and not live.filter(name=name).exists()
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
    data, actor = valid_data(MoveForm(request.POST)), request.user
    shown_group = whole_number(request.GET.get("group"))
    group = _group(request, shown_group) if shown_group else None
    phrases, expected = _shown_phrases(request, group), data["total"]
    if not data["everything"]:
        ticked = _ids(request, "phrase")
        phrases, expected = phrases.filter(pk__in=ticked), len(ticked)
    if data["split"] and group:
        change = group_split(
            group=group, actor=actor, phrases=phrases, expected=expected, name=data["split"]
        )
    else:
        to = _group(request, data["to"]) if data["to"] else data["name"]
        change = phrases_move(
            project=request.project, actor=actor, phrases=phrases, expected=expected, to=to
        )
    announce(request, change)
    return go_back(request)


@require_POST
def set_parent(request: ProjectRequest, group_id: int) -> HttpResponse:
    """`to` is a group, or 0 for the top. Without it, `name` makes a new parent."""
    group, seen = _group(request, group_id), _ids(request, "parents")
    parent: Group | str | None = None
    if "to" not in request.POST:
        parent = valid_data(GroupForm(request.POST))["name"]
    elif to := whole_number(request.POST["to"]):
        parent = _group(request, to)
    change = parent_set(group=group, actor=request.user, parent=parent, seen=seen)
    announce(request, change)
    return redirect(change.link)


def merge(request: ProjectRequest, group_id: int) -> HttpResponse:
    """Preview the merging of a group into another, and then do it."""
    seen = last_change(request.project)
    merged, kept = _group(request, group_id), _group(request, whole_number(request.GET.get("to")))
    if request.method == "POST":
        seen = whole_number(request.POST.get("seen"))
        announce(request, groups_merge(kept=kept, merged=merged, actor=request.user, seen=seen))
    if request.method == "POST" or kept == merged or not (kept.live and merged.live):
        return redirect(kept)
    context = {
        "merged": merged,
        "kept": kept,
        "seen": seen,
        "consequences": merge_consequences(kept, merged),
        "sides": [
            (group, group.phrases.filter(live=True).by_mentions()[:PREVIEWED_PHRASES])
            for group in (merged, kept)
        ],
    }
    return render(request, "concepts/merge.html", context)


def _group(request: ProjectRequest, group_id: int) -> Group:
    # Removed groups are found too, so that the service can say what happened to them.
    return get_object_or_404(request.project.groups, pk=group_id)


def _ids(request: ProjectRequest, field: str) -> set[int]:
    return set(id_list(" ".join(request.POST.getlist(field))))


def _shown_phrases(request: ProjectRequest, group: Group | None) -> PhraseQuerySet:
    phrases = Phrase.objects.of(request.project)
    if request.GET.get("group") == UNGROUPED:
        phrases = phrases.filter(group=None)
    return phrases.filter(group=group) if group else phrases.matching(request.GET.get("q", ""))
