"""What every page shows around its content."""

from typing import Any

from django.http import HttpRequest

from curation.alignment import status
from curation.alignment.models import Target
from curation.concepts.models import Group
from curation.projects.models import Project
from curation.relations.queues import SCREEN as RELATIONS
from curation.review.listing import waiting_counts

# Each screen's URL name, label and icon.
SCREENS = (
    ("workspace:overview", "Overview", "grid-1x2"),
    ("concepts:groups", "Groups", "collection"),
    ("alignment:align", "Align", "signpost-split"),
    ("review:review", "Review", "inbox"),
    (RELATIONS.view_name, RELATIONS.label, "diagram-3"),
    ("corpus:corpus", "Corpus", "file-earmark-text"),
    ("alignment:learning", "Learning", "graph-up-arrow"),
    ("alignment:export", "Export", "download"),
    ("history:history", "History", "clock-history"),
    ("workspace:settings", "Settings", "gear"),
)
PARTS_OF_SCREENS = {
    "upkeep:map": "concepts:groups",
    "concepts:merge": "concepts:groups",
} | dict.fromkeys(["corpus:documents", "corpus:document", "coding:coded"], "corpus:corpus")


def frame(request: HttpRequest) -> dict[str, Any]:
    project: Project | None = getattr(request, "project", None)
    if project is None:
        return {}

    # Templates call this only where they show the bar, so fragments pay nothing.
    def screens() -> list[tuple[str, str, str, int]]:
        waiting = sum(status.progress(t)[0].undecided for t in Target.objects.of(project))
        counts = {
            "concepts:groups": Group.objects.of(project).count(),
            "alignment:align": waiting,
            "review:review": waiting_counts(project).total(),
            RELATIONS.view_name: waiting_counts(project, RELATIONS).total(),
        }
        return [(*screen, counts.get(screen[0], 0)) for screen in SCREENS]

    view = request.resolver_match.view_name if request.resolver_match else ""
    is_relations = view.startswith(f"{RELATIONS.name}:")
    screen = RELATIONS.view_name if is_relations else PARTS_OF_SCREENS.get(view, view)
    projects = Project.objects.filter(memberships__user=request.user.pk)
    return {"project": project, "projects": projects, "screens": screens, "screen": screen}
