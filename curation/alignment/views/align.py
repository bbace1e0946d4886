"""The Align screen and the parts that its script fetches."""

from dataclasses import asdict
from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from curation.alignment import status
from curation.alignment.bulk import USUAL_THRESHOLD, open_bulk, sample_size, sure_matches
from curation.alignment.cards import group_card, search_options, term_pane
from curation.alignment.models import BY_SPELLING, KIND_SENTENCES, KIND_WORDS, Target, Verdict
from curation.alignment.ranking import ranking_retry
from curation.alignment.starting import stopped_refinement
from curation.alignment.views.scope import chosen_target, target_in
from curation.concepts.models import Group, GroupQuerySet
from curation.projects.http import ProjectRequest, go_back, whole_number
from ontologies.formats.phrases import MAX_LENGTH
from ontologies.hierarchy import children

QUEUE_LENGTH = 5000  # More than a day's work. The next ones are listed when these are done.
SHOWN_CHILDREN = 300
SHOWN_MATCHES = 8
SAMPLE_FILTER = {"sample": "The sample to check"}
KIND_KEYS = {"exact": "s", "close": "c", "broad": "b", "narrow": "w", "related": "r"}


def align(request: ProjectRequest) -> HttpResponse:
    context: dict[str, Any] = {"targets": Target.objects.of(request.project)}
    if target := chosen_target(request):
        context |= {
            "target": target,
            "filters": status.FILTERS | SAMPLE_FILTER
            if open_bulk(target, request.user)
            else status.FILTERS,
            "sorts": {key: label for key, (label, _) in status.SORTS.items()},
            "kinds": [(k, KIND_WORDS[k], KIND_KEYS[k], KIND_SENTENCES[k]) for k in KIND_WORDS],
            **_view_of(request),
        }
    return render(request, "alignment/align.html", context)


def queue(request: ProjectRequest, target_id: int) -> HttpResponse:
    target = target_in(request, target_id)
    view, bulk = _view_of(request), open_bulk(target, request.user)
    if view["show"] in SAMPLE_FILTER:
        sampled = status.queue(target, **view | {"show": status.UNDECIDED})
        groups = sampled.filter(pk__in=bulk.sample if bulk else [])
    else:
        groups = status.queue(target, **view)
    rows = queue_rows(groups[: QUEUE_LENGTH + 1])
    failures = status.queue(target, show="failed", sort="file").count()
    notice = {
        "target": target,
        "stopped": stopped_refinement(target),
        "is_by_spelling": target.rankings.filter(version=BY_SPELLING).exists,
        "failures": failures,
        "is_sample": view["show"] in SAMPLE_FILTER,
    }
    sure = sure_matches(target, USUAL_THRESHOLD).count()
    return JsonResponse(
        {
            "rows": rows[:QUEUE_LENGTH],
            "more": len(rows) > QUEUE_LENGTH,
            "tally": asdict(status.progress(target)[0]),
            "sure": sure if sure > sample_size(sure) else 0,
            "has_bulk": bool(bulk),
            "notice": render_to_string("alignment/_notice.html", notice, request),
        }
    )


def queue_rows(groups: GroupQuerySet) -> list[dict[str, Any]]:
    fields = ("pk", "name", "lead", "status", "ranking__confidence", "ranking__failed")
    return [
        {
            "id": pk,
            "name": name,
            "hint": Group.hint_for(name, lead),
            "status": state,
            "confidence": confidence,
            "failed": bool(failed),
        }
        for pk, name, lead, state, confidence, failed in groups.values_list(*fields)
    ]


def card(request: ProjectRequest, target_id: int, group_id: int) -> HttpResponse:
    target = target_in(request, target_id)
    group = get_object_or_404(Group.objects.of(request.project), pk=group_id)
    steps = request.GET.getlist("step") if "step" in request.GET else None
    return JsonResponse(card_data(request, target, group, steps))


def card_data(
    request: ProjectRequest, target: Target, group: Group, steps: list[str] | None = None
) -> dict[str, Any]:
    context = group_card(target, group, steps)
    context["is_ranking"] = request.project.jobs.active().filter(subject=target.subject).exists
    ranking, pane = context["ranking"], context["pane"]
    return {
        "row": queue_rows(status.queue(target, show="all", sort="file").filter(pk=group.pk))[0],
        "html": render_to_string("alignment/_card.html", context, request),
        "pane": pane and {"term": pane["term"].key, "html": _pane_html(target, pane)},
        "seen": context["seen"],
        "shown": context["shown"],
        "path": [step.term_id for step in context["path"]],
        "version": ranking.version if ranking else "",
        "waiting": not context["is_current"],
    }


def term(request: ProjectRequest, target_id: int) -> HttpResponse:
    target = target_in(request, target_id)
    if pane := term_pane(target, request.GET.get("id", "")):
        return HttpResponse(_pane_html(target, pane))
    raise Http404("This ontology has no such term.")


def _pane_html(target: Target, pane: dict[str, Any]) -> str:
    key = pane["term"].key
    matches = target.decisions.final().filter(term=key, verdict=Verdict.MATCH)
    context = pane | _children(target, key, len(pane["path"]))
    context["matches"] = matches.select_related("group")[:SHOWN_MATCHES]
    return render_to_string("alignment/_term.html", context | {"target": target})


def browse(request: ProjectRequest, target_id: int) -> HttpResponse:
    return render(request, "alignment/browse.html", {"target": target_in(request, target_id)})


def tree(request: ProjectRequest, target_id: int) -> HttpResponse:
    """Return the rows under a term, or the top of the tree."""
    target, key = target_in(request, target_id), request.GET.get("id", "")
    context = _children(target, key, min(whole_number(request.GET.get("depth")), 100))
    if target.branch and not key:
        context["children"] = target.release.terms.filter(key=target.branch)
    return render(request, "alignment/_tree.html", context)


def search(request: ProjectRequest, target_id: int) -> HttpResponse:
    text = request.GET.get("q", "")[:MAX_LENGTH]
    options = search_options(target_in(request, target_id), text)
    return render(request, "alignment/_results.html", {"options": options, "text": text})


@require_POST
def retry(request: ProjectRequest, target_id: int) -> HttpResponse:
    ranking_retry(target_in(request, target_id))
    return go_back(request)


def _children(target: Target, key: str, depth: int) -> dict[str, Any]:
    found = list(children(target.release, key)[: SHOWN_CHILDREN + 1])
    return {"children": found[:SHOWN_CHILDREN], "cut": len(found) > SHOWN_CHILDREN, "depth": depth}


def _view_of(request: ProjectRequest) -> dict[str, str]:
    show, sort = request.GET.get("show", ""), request.GET.get("sort", "")
    return {
        "show": show if show in status.FILTERS | SAMPLE_FILTER else status.UNDECIDED,
        "sort": sort if sort in status.SORTS else "useful",
        "words": request.GET.get("q", ""),
    }
