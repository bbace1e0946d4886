"""Say what keeps the relation model from doing its best."""

from curation.projects.models import Project
from curation.relations.models import Training


def for_relations(project: Project) -> str:
    fault = Training.objects.of(project).values_list("fault", flat=True).first()
    return f"Suggestions go by spelling only. {fault}" if fault else ""
