"""A screen of queues, and the parts that its script fetches."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from curation.concepts.models import Group
from curation.concepts.tallies import subject_ids
from curation.history.models import Change
from curation.history.recording import last_change
from curation.history.retries import already_done, step_once
from curation.history.views import announce
from curation.projects.forms import id_list, valid_data
from curation.projects.http import ProjectRequest, go_back, whole_number
from curation.review.forms import BulkForm, VerdictForm
from curation.review.kinds import KINDS, Answer, Kind, kinds
from curation.review.listing import FILTERS, SORTS, listed, waiting_counts
from curation.review.models import SuggestionQuerySet, Verdict
from curation.review.screens import Screen, opened
from curation.review.verdicts import MOST_AT_ONCE, last_upset, suggestion_decide, suggestions_decide

ROWS_AT_A_TIME = 50
PREVIEWED = 8


def review(request: ProjectRequest, screen: Screen) -> HttpResponse:
    opened.send(screen, project=request.project)
    counts = waiting_counts(request.project, screen)
    kind = _kind(request, screen, next((k for k in kinds(screen) if counts[k.key]), None))
    context = {
        "kind": kind,
        "tabs": [(each, counts[each.key]) for each in kinds(screen)],
        "filters": {key: label for key, (label, _) in FILTERS.items()},
        "sorts": {key: label for key, (label, _) in SORTS.items()},
        **_view_of(request, kind),
    }
    return render(request, screen.template, context)


def queue(request: ProjectRequest, screen: Screen) -> HttpResponse:
    """Say which of the rows that the page `has` are still open, and add as many as it `wants`."""
    project, kind = request.project, _kind(request, screen)
    view, has = _view_of(request, kind), id_list(request.GET.get("has", ""))
    wants = min(whole_number(request.GET.get("wants"), ROWS_AT_A_TIME), ROWS_AT_A_TIME)
    found, counts = listed(project, kind, **view), waiting_counts(project, screen)
    shown = {key: listed(project, kind, show=key, words=view["words"]).count() for key in FILTERS}
    end = {
        "project": project,
        "kind": kind,
        "shown": shown,
        "notice": kind.notice(project),
        "is_working": project.jobs.active().filter(subject__startswith=screen.name).exists(),
        "next": next((each for each in kinds(screen) if counts[each.key] and each != kind), None),
        **view,
    }
    return JsonResponse(
        {
            "kept": _rows(project.suggestions.open().filter(kind=kind.key, pk__in=has)),
            "added": _rows(found.exclude(pk__in=has)[:wants]),
            "shown": shown,
            "counts": counts,
            "notice": end["notice"],
            "end": render_to_string(f"{screen.name}/_end.html", end, request),
        }
    )


def card(request: ProjectRequest, suggestion_id: int) -> HttpResponse:
    seen = last_change(request.project)  # Read first: what comes meanwhile counts as unseen.
    found = get_object_or_404(request.project.suggestions, pk=suggestion_id)
    if not (kind := KINDS[found.kind]).can_decide(found):
        raise Http404("This suggestion has been withdrawn.")
    parts = kind.card(found)
    return JsonResponse(
        {
            "row": {"id": found.pk},
            "html": render_to_string(parts.template, {"suggestion": found, "card": parts}),
            "seen": seen,
            "edition": last_upset(found, request.user),
            "waiting": parts.is_incomplete,
        }
    )


@require_POST
def decide(request: ProjectRequest, suggestion_id: int) -> HttpResponse:
    project, form = request.project, VerdictForm(request.POST)
    suggestion = get_object_or_404(project.suggestions, pk=suggestion_id)
    if change := already_done(project, form):
        return _answer(request, change)
    data = form.cleaned_data
    answer = Answer(
        option=data["option"],
        to=get_object_or_404(project.groups, pk=data["to"]) if data["to"] else None,
        name=data["name"],
        unticked=frozenset(data["unticked"]),
    )
    change = suggestion_decide(
        suggestion=suggestion,
        actor=request.user,
        verdict=Verdict(data["verdict"]),
        answer=answer,
        seen=data["seen"],
        request_id=data["request_id"],
    )
    return _answer(request, change)


@require_POST
def step_back(
    request: ProjectRequest, screen: Screen, service: Callable[..., Change]
) -> HttpResponse:
    """Undo or redo."""
    verdicts = request.project.changes.filter(kind__in=[k.change_kind for k in kinds(screen)])
    change = step_once(request, service, verdicts)
    return _answer(request, change)


def bulk(request: ProjectRequest, screen: Screen) -> HttpResponse:
    """Preview the ticked cards, or all that a filter shows. Then decide exactly those."""
    project, kind = request.project, _kind(request, screen)
    if request.method == "POST":
        data = valid_data(BulkForm(request.POST))
        change = suggestions_decide(
            project=project,
            kind=kind,
            actor=request.user,
            verdict=Verdict(data["verdict"]),
            previewed=dict(zip(data["cards"], (pk or None for pk in data["others"]), strict=False)),
            seen=data["seen"],
        )
        announce(request, change)
        return go_back(request)
    seen, found = last_change(project), listed(project, kind, **_view_of(request, kind))
    if "cards" in request.GET:
        found = project.suggestions.open().filter(
            kind=kind.key, pk__in=id_list(request.GET["cards"])
        )
    verdict = request.GET.get("verdict")
    if verdict not in (Verdict.REJECTED, Verdict.UNSURE):
        verdict = Verdict.ACCEPTED
    warned = found.filter(has_warning=True).count() if verdict == Verdict.ACCEPTED else 0
    found = found.filter(has_warning=False) if warned else found
    rows = _rows(found.order_by("-confidence", "pk")[:MOST_AT_ONCE])
    context = {
        "kind": kind,
        "verdict": verdict,
        "seen": seen,
        "rows": rows,
        "least_sure": rows[::-1][:PREVIEWED],
        "expected": sum(1 - row["confidence"] for row in rows),
        "warned": warned,
        "beyond": found.count() - len(rows),
    }
    return render(request, "review/_bulk.html", context)


def _kind(request: ProjectRequest, screen: Screen, usual: Kind | None = None) -> Kind:
    named = (kind for kind in kinds(screen) if kind.key == request.GET.get("queue"))
    return next(named, usual or kinds(screen)[0])


def _view_of(request: ProjectRequest, kind: Kind) -> dict[str, str]:
    show, sort = request.GET.get("show", ""), request.GET.get("sort", "")
    return {
        "show": show if show in FILTERS else "waiting",
        "sort": sort if sort in SORTS else kind.sort,
        "words": request.GET.get("q", "").strip()[:200],
    }


def _rows(suggestions: SuggestionQuerySet) -> list[dict[str, Any]]:
    fields = ("pk", "kind", "summary", "confidence", "group", "other", "other__name", "other__lead")
    rows = suggestions.values_list(*fields)
    return [
        {
            "id": pk,
            "summary": summary[:200],
            "confidence": confidence,
            "other": other or 0,
            "to": Group.title_for(name, lead)[:200]
            if other and not KINDS[kind].is_summary_whole
            else "",
            "upsets": [] if KINDS[kind].is_independent else [group, other],
        }
        for pk, kind, summary, confidence, group, other, name, lead in rows
    ]


def _answer(request: ProjectRequest, change: Change) -> HttpResponse:
    ids = list(subject_ids(change.subjects.values_list("key", flat=True), "suggestion:"))
    one = request.project.suggestions.filter(pk=ids[0]).first() if len(ids) == 1 else None
    about = one and {"id": one.pk, "queue": one.kind, "verdict": one.verdict}
    return JsonResponse({"summary": str(change), "card": about})
