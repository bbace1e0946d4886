from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from curation.jobs.models import Job
from curation.projects.http import ProjectRequest


@require_POST
def act(request: ProjectRequest, job_id: int, service: Callable[[Job], None]) -> HttpResponse:
    service(get_object_or_404(request.project.jobs, pk=job_id))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)  # The socket brings the new state.
