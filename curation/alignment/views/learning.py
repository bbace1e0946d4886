"""The Learning screen, and the options by which a target is ranked."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation.alignment import charts, measures
from curation.alignment.examples import decided_count
from curation.alignment.forms import OptionsForm
from curation.alignment.models import BY_SPELLING, ModelVersion, Target
from curation.alignment.options import options_set
from curation.alignment.training import decisions_due, last_training, training_start
from curation.alignment.versions import version_roll_back
from curation.alignment.views.scope import chosen_target, target_in
from curation.projects.http import ProjectRequest, go_back, whole_number
from curation.review.listing import records
from ontologies.errors import InputError

LISTED_VERSIONS = 50


def learning(request: ProjectRequest) -> HttpResponse:
    context: dict[str, Any] = {
        "targets": Target.objects.of(request.project),
        "records": records(request.project),
    }
    if target := chosen_target(request):
        seen = measures.showings(target)
        points, bands = measures.curve(seen), measures.calibration(seen)
        by_version = measures.hits_by_version(seen)
        versions = target.versions.defer("crowd", "lessons").order_by("-number")[:LISTED_VERSIONS]
        context |= {
            "target": target,
            "hits": measures.hits(seen),
            "curve": charts.curve_chart(points) if len(points) > 1 else None,
            "points": points,
            "calibration": charts.calibration_chart(bands) if points else None,
            "versions": [(version, by_version.get(version.tag)) for version in versions],
            "by_spelling": by_version.get(BY_SPELLING),
            "in_use": ModelVersion.objects.in_use(target),
            "previous": ModelVersion.objects.previous(target),
            "training": last_training(target),
            "decisions_left": max(1, decisions_due(target) - decided_count(target)),
        }
    return render(request, "alignment/learning.html", context)


@require_POST
def retrain(request: ProjectRequest, target_id: int) -> HttpResponse:
    training_start(target_in(request, target_id))
    return go_back(request)


@require_POST
def roll_back(request: ProjectRequest, target_id: int) -> HttpResponse:
    number = whole_number(request.POST.get("number"))
    version = version_roll_back(target=target_in(request, target_id), number=number)
    messages.success(request, f"{version} is in use again.")
    return go_back(request)


def options(request: ProjectRequest, target_id: int) -> HttpResponse:
    target = target_in(request, target_id)
    form = OptionsForm(request.POST or None, initial=OptionsForm.initial_for(target))
    if form.is_valid():
        try:
            change = options_set(target=target, actor=request.user, **form.options())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if change:
                messages.success(request, "Saved. The groups are being ranked again.")
            return redirect(target)
    return render(request, "alignment/options.html", {"target": target, "form": form})
