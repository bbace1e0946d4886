"""What views can rely on once the middleware has admitted a request."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from curation.projects.models import Project, Role, Upload, User


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class ProjectRequest(SignedInRequest):
    project: Project
    role: Role


def go_back(request: HttpRequest) -> HttpResponseRedirect:
    """Return to the page that sent a form."""
    page = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(page, {request.get_host()})
    return HttpResponseRedirect(page if is_ours else "/")


def whole_number(text: str | None, default: int = 0) -> int:
    """Read an id or an offset from a URL, where anything else counts as absent."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else default


def waiting_upload(request: SignedInRequest, upload_id: UUID) -> Upload:
    if upload := request.user.uploads.filter(pk=upload_id).first():
        return upload
    raise Http404("This file has been imported already, or has waited for over a week.")
