from curation.history.models import Change
from curation.history.recording import change_kind, change_record
from curation.projects.models import Project, User
from curation.upkeep.models import POLICY, Policy
from models_ml.grouping.rule import Rule

SETTINGS = change_kind("settings", "Settings")


def policy_set(*, project: Project, actor: User, rule: Rule) -> Change:
    with change_record(project=project, actor=actor, kind=SETTINGS) as record:
        Policy.objects.get_or_create(project=project)
        record.update(Policy.objects.filter(project=project), **rule._asdict())
        record.writes([f"{POLICY}{project.pk}"])
        way = "entropy alone" if rule.plain else "probability"
        record.describe(
            f"Chose to raise suggestions by {way}, unsure above {rule.threshold:g} bits"
        )
    return record.change
