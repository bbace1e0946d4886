"""Rules that hold for every view, so that none can forget them."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.deprecation import MiddlewareMixin

from curation.projects.http import ProjectRequest, go_back
from curation.projects.models import Role
from ontologies.errors import InputError


class MembershipMiddleware(MiddlewareMixin):
    """Turn a URL's `project_id` into `request.project`. Outsiders get 404; viewers only read."""

    def process_view(
        self, request: ProjectRequest, view: Any, args: Any, kwargs: dict[str, Any]
    ) -> None:
        if "project_id" not in kwargs:
            return
        memberships = request.user.memberships.select_related("project")
        membership = get_object_or_404(memberships, project_id=kwargs.pop("project_id"))
        request.project, request.role = membership.project, Role(membership.role)
        if request.role == Role.VIEWER and request.method not in ("GET", "HEAD"):
            raise PermissionDenied("A viewer can read this project, but not change it.")


class RefusalMiddleware(MiddlewareMixin):
    """Show the message of a refused action to whoever asked for it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, InputError):
            return None
        if request.headers.get("Accept") == "application/json":
            return JsonResponse({"error": str(error)}, status=HTTPStatus.UNPROCESSABLE_ENTITY)
        messages.error(request, str(error))
        return go_back(request)
