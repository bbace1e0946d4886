"""Let a request that is sent twice count once."""

from collections.abc import Callable

from django import forms
from django.db.models import QuerySet

from curation.history.models import Change
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest
from curation.projects.models import Project


class RetriedForm(forms.Form):
    """An action that the page sends again, under the same id, until it hears an answer."""

    request_id = forms.UUIDField(required=False)


def already_done(project: Project, form: RetriedForm) -> Change | None:
    request_id = valid_data(form)["request_id"]
    return project.changes.filter(request_id=request_id).first() if request_id else None


def step_once(
    request: ProjectRequest, service: Callable[..., Change], changes: QuerySet[Change]
) -> Change:
    """Undo or redo one of some changes, unless this request has done so already."""
    form = RetriedForm(request.POST)
    return already_done(request.project, form) or service(
        changes, actor=request.user, request_id=form.cleaned_data["request_id"]
    )
