"""Say what a queue lacks in order to do its work."""

from curation.alignment.models import Target
from curation.concepts.models import Group
from curation.projects.models import Project
from curation.upkeep.models import Survey


def for_intake(project: Project) -> str:
    fault = Survey.objects.filter(project=project).values_list("fault", flat=True).first()
    return f"Suggestions go by spelling only. {fault}" if fault else ""


def for_reassign(project: Project) -> str:
    if not Group.objects.of(project).filter(size__gt=1).exists():
        return "A phrase is judged by the others in its group, and no group has two phrases yet."
    return for_merge(project)


def for_merge(project: Project) -> str:
    if len(Group.objects.of(project).values("pk")[:2]) < 2:
        return "This queue needs at least two groups."
    return for_intake(project)


def for_split(project: Project) -> str:
    if not Group.objects.of(project).filter(size__gt=3).exists():
        return "Two meanings take at least four phrases, and no group has so many yet."
    return for_intake(project)


def for_parents(project: Project) -> str:
    if not any(target.decisions.final().exists() for target in Target.objects.of(project)):
        return "Parents come from the ontology’s hierarchy, so match some groups in Align first."
    return ""
