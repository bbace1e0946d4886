"""The map, and the setting for what is raised."""

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from curation.concepts.models import Phrase
from curation.history.views import announce
from curation.jobs.models import STOPPED
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest, go_back
from curation.upkeep.atlas import current_layout, draw_map, drawing_start, map_data
from curation.upkeep.models import Policy
from curation.upkeep.policy import policy_set
from models_ml.grouping.rule import Rule


class PolicyForm(forms.Form):
    plain = forms.BooleanField(required=False)
    threshold = forms.FloatField(min_value=0.1, max_value=3.5)


def phrase_map(request: ProjectRequest) -> HttpResponse:
    has_phrases = Phrase.objects.of(request.project).exists()
    if has_phrases and current_layout(request.project) is None:
        drawing_start(request.project)
    return render(request, "upkeep/map.html", {"has_phrases": has_phrases})


def points(request: ProjectRequest) -> HttpResponse:
    if layout := current_layout(request.project):
        return JsonResponse(map_data(request.project, layout))
    job = request.project.jobs.filter(kind=draw_map.__name__).order_by("pk").last()
    if job and job.state in STOPPED:
        return JsonResponse({"message": f"The map was not drawn. {job.error} Reload to try again."})
    drawing_start(request.project)
    return JsonResponse({"message": "Drawing the map…"})


@require_POST
def set_policy(request: ProjectRequest) -> HttpResponse:
    rule = Rule(**valid_data(PolicyForm(request.POST)))
    if rule != Policy.rule_of(request.project):
        announce(request, policy_set(project=request.project, actor=request.user, rule=rule))
    return go_back(request)
