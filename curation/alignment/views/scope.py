from django.shortcuts import get_object_or_404

from curation.alignment.models import Target
from curation.projects.http import ProjectRequest, whole_number


def target_in(request: ProjectRequest, target_id: int) -> Target:
    return get_object_or_404(request.project.targets.select_related("release"), pk=target_id)


def chosen_target(request: ProjectRequest) -> Target | None:
    """Return the target that the URL names, else the project's first."""
    targets = Target.objects.of(request.project)
    return targets.filter(pk=whole_number(request.GET.get("target"))).first() or targets.first()
