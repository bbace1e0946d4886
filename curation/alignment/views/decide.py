"""Where the Align screen sends decisions. A request that is sent twice counts once."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from curation.alignment.decisions import (
    DECISION,
    CollisionError,
    decision_record,
    groups_decided_by,
)
from curation.alignment.forms import ChoiceForm
from curation.alignment.models import Target
from curation.alignment.views.align import card_data
from curation.alignment.views.scope import target_in
from curation.concepts.models import Group
from curation.history.models import Change
from curation.history.retries import already_done, step_once
from curation.projects.http import ProjectRequest


@require_POST
def decide(request: ProjectRequest, target_id: int, group_id: int) -> HttpResponse:
    target, form = target_in(request, target_id), ChoiceForm(request.POST)
    group = get_object_or_404(request.project.groups, pk=group_id)
    try:
        change = already_done(request.project, form) or decision_record(
            target=target,
            group=group,
            actor=request.user,
            choice=form.choice(),
            request_id=form.cleaned_data["request_id"],
        )
    except CollisionError as error:
        answer = {"error": str(error), "card": card_data(request, target, group)}
        return JsonResponse(answer, status=HTTPStatus.CONFLICT)
    return _answer(request, target, change)


@require_POST
def step_back(
    request: ProjectRequest, target_id: int, service: Callable[..., Change]
) -> HttpResponse:
    """Undo or redo."""
    target = target_in(request, target_id)
    decisions = Change.objects.filter(kind=DECISION, subjects__key=target.subject)
    change = step_once(request, service, decisions)
    return _answer(request, target, change)


def _answer(request: ProjectRequest, target: Target, change: Change) -> HttpResponse:
    ids = groups_decided_by(change)
    group = Group.objects.of(request.project).filter(pk=ids[0]).first() if len(ids) == 1 else None
    card = card_data(request, target, group) if group else None
    return JsonResponse({"change": change.pk, "summary": str(change), "card": card})
