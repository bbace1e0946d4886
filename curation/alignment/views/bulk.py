"""Bulk accept: choose how sure, check a sample on the Align screen, then accept the rest."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.alignment import bulk as service
from curation.alignment.models import BulkAccept, Target
from curation.alignment.views.scope import target_in
from curation.history.views import announce
from curation.projects.http import ProjectRequest, whole_number
from ontologies.errors import InputError

PAGE_SIZE = 100


def review(request: ProjectRequest, target_id: int) -> HttpResponse:
    target = target_in(request, target_id)
    context: dict[str, Any] = {"target": target}
    if bulk := service.open_bulk(target, request.user):
        context |= {"bulk": bulk, "estimate": (estimate := service.bulk_estimate(bulk))}
        ids = estimate.rankings
    else:
        threshold = _threshold(request.GET.get("sure"))
        offers = [_offer(target, each, each == threshold) for each in service.THRESHOLDS]
        context |= {"offers": offers, "offer": offers[service.THRESHOLDS.index(threshold)]}
        ids = list(service.sure_matches(target, threshold).values_list("pk", flat=True))
    page = Paginator(ids, PAGE_SIZE).get_page(request.GET.get("page"))
    listed = target.rankings.filter(pk__in=page.object_list).select_related("group")
    context |= {"page": page, "rankings": listed.order_by("confidence", "group")}
    return render(request, "alignment/bulk.html", context)


@require_POST
def start(request: ProjectRequest, target_id: int) -> HttpResponse:
    target, threshold = target_in(request, target_id), _threshold(request.POST.get("sure"))
    service.bulk_start(target=target, actor=request.user, threshold=threshold)
    return redirect(f"{target.get_absolute_url()}&show=sample")


@require_POST
def finish(request: ProjectRequest, target_id: int) -> HttpResponse:
    bulk = _own_bulk(request, target_id)
    announce(request, service.bulk_accept(bulk=bulk, actor=request.user))
    return redirect(bulk.target)


@require_POST
def abandon(request: ProjectRequest, target_id: int) -> HttpResponse:
    _own_bulk(request, target_id).delete()
    return redirect("alignment:bulk", request.project.pk, target_id)


def _own_bulk(request: ProjectRequest, target_id: int) -> BulkAccept:
    if bulk := service.open_bulk(target_in(request, target_id), request.user):
        return bulk
    raise InputError("This bulk accept has been finished or given up already.")


def _threshold(percent: str | None) -> float:
    threshold = whole_number(percent) / 100
    return threshold if threshold in service.THRESHOLDS else service.USUAL_THRESHOLD


def _offer(target: Target, threshold: float, is_chosen: bool) -> dict[str, Any]:
    sure = service.sure_matches(target, threshold)
    count, right = sure.aggregate(count=Count("pk"), right=Sum("confidence", default=0)).values()
    return {
        "percent": round(100 * threshold),
        "is_chosen": is_chosen,
        "count": count,
        "errors": count - right,
        "sample": service.sample_size(count),
    }
