"""Let a request that is sent twice count once."""

from django import forms

from curation.history.models import Change
from curation.projects.forms import valid_data
from curation.projects.models import Project


class RetriedForm(forms.Form):
    """An action that the page sends again, under the same id, until it hears an answer."""

    request_id = forms.UUIDField(required=False)


def already_done(project: Project, form: RetriedForm) -> Change | None:
    request_id = valid_data(form)["request_id"]
    return project.changes.filter(request_id=request_id).first() if request_id else None
