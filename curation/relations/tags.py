"""The parts that Relations adds to other screens, and those that its own pages share."""

from typing import Any

from django import template

from curation.concepts.models import Group, Statement
from curation.projects.models import Project
from curation.relations.listing import edges_of, listed
from curation.relations.models import Setup, Training
from curation.relations.queues import SCREEN
from curation.relations.training import latest_job
from curation.relations.wording import relation_names
from curation.review.kinds import kinds
from curation.review.listing import records, waiting_counts

LISTED_EDGES, LISTED_TRAININGS = 20, 12
PAGES = (("relations:edges", "Edges"), ("relations:types", "Types"), ("relations:setup", "Model"))

register = template.Library()


@register.inclusion_tag("relations/_head.html")
def relations_head(project: Project, current: str) -> dict[str, Any]:
    counts = waiting_counts(project, SCREEN)
    queues = [(kind, counts[kind.key]) for kind in kinds(SCREEN)]
    return {"project": project, "queues": queues, "pages": PAGES, "current": current}


@register.simple_tag
def relations_standing(project: Project) -> dict[str, Any]:
    is_used = Setup.objects.filter(project=project).exists()
    return {
        "is_used": is_used,
        "has_groups": len(Group.objects.of(project).values("pk")[:2]) > 1,
        "has_edges": Statement.objects.of(project).edges().exists(),
        "training": Training.objects.of(project).first() if is_used else None,
        "job": latest_job(project) if is_used else None,
    }


@register.inclusion_tag("relations/_group_edges.html")
def group_edges(project: Project, group: Group) -> dict[str, Any]:
    edges = list(edges_of(group)[: LISTED_EDGES + 1])
    return {
        "project": project,
        "group": group,
        "edges": listed(edges[:LISTED_EDGES], relation_names(project)) if edges else [],
        "has_more": len(edges) > LISTED_EDGES,
    }


@register.inclusion_tag("relations/_learning.html", takes_context=True)
def relations_learning(context: template.RequestContext, project: Project) -> dict[str, Any]:
    trainings = list(Training.objects.of(project).filter(examples__gt=0)[:LISTED_TRAININGS])
    return {
        "request": context["request"],
        "csrf_token": context["csrf_token"],
        "project": project,
        "trainings": trainings,
        "job": latest_job(project),
        "records": records(project, SCREEN) if trainings else [],
    }
