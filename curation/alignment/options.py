"""How a target is ranked: at which level, by which method and with which encoder."""

from typing import Any

from curation.alignment.decisions import target_rely_on
from curation.alignment.loaded import index_of
from curation.alignment.models import Target
from curation.alignment.starting import refinement_start
from curation.alignment.targets import TARGET
from curation.history.models import Change
from curation.history.recording import change_record
from curation.projects.models import User
from models_ml.text.sources import folder_of
from ontologies.errors import InputError


def options_set(*, target: Target, actor: User, **options: Any) -> Change | None:
    """Take the target's `level`, `thresholds`, `method`, `encoder` and `tunes`."""
    if all(getattr(target, name) == value for name, value in options.items()):
        return None
    _check(target, actor, options["level"], options["method"], options["encoder"])
    with change_record(project=target.project, actor=actor, kind=TARGET) as record:
        target_rely_on(record, target)
        record.update(Target.objects.filter(pk=target.pk), **options)
        record.writes([f"options:{target.pk}"])
        record.describe(f"Changed how {target} is ranked", link=target.get_absolute_url())
        refinement_start(target)  # Even if the last one failed: this may be the remedy.
    return record.change


def _check(target: Target, actor: User, level: int | None, method: str, encoder: str) -> None:
    if encoder not in ("", target.encoder) and folder_of(encoder) and not actor.is_superuser:
        raise InputError("Only the owner of this installation can name one of its folders.")
    if level:
        index_of(target).hierarchy.check_level(level)
    if method:
        from models_ml.alignment.classic.fitting import check_fits

        check_fits(method, index_of(target), level=level)
