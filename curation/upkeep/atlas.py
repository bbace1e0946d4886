"""The map of a project's phrases."""

from typing import Any

import numpy as np
from django.db.models.functions import Length

from curation.alignment.loaded import project_encoder
from curation.concepts.import_plan import imports_subject
from curation.concepts.models import Group, Phrase
from curation.history.recording import last_write
from curation.jobs.models import Job, Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from curation.projects.derived import derived_file, derived_save
from curation.projects.models import Project
from curation.upkeep.snapshot import snapshot_of
from models_ml.storage import Arrays, load_arrays


def current_layout(project: Project) -> Arrays | None:
    """Positions depend on the texts alone, so only an import outdates them."""
    layout = load_arrays(derived_file(project, "map"))
    return (
        layout if layout and layout["imported"][0] == last_write(imports_subject(project)) else None
    )


def drawing_start(project: Project) -> Job:
    running = project.jobs.active().filter(kind=draw_map.__name__).first()
    return running or job_start(
        draw_map,
        project=project,
        subject=f"map:{project.pk}",
        title="Drawing the map",
        queue=Queue.LONG,
    )


@job_handler
def draw_map(run: Run) -> None:
    from models_ml.grouping.layout import lay_out

    project = run.job.project
    imported = last_write(imports_subject(project))
    encoder, _ = project_encoder(project)
    now = snapshot_of(project, encoder.source if encoder else "", run.stage("Reading the phrases"))
    run.step("Laying them out")
    points = lay_out(now.space.vectors)[now.rows]
    layout = {"imported": np.array([imported]), "ids": now.wording.ids, "points": points}
    derived_save(project, "map", layout)


def map_data(project: Project, layout: Arrays) -> dict[str, Any]:
    points = dict(
        zip(layout["ids"].tolist(), layout["points"].astype(float).round(4).tolist(), strict=True)
    )
    phrases = Phrase.objects.of(project).order_by("-count", Length("text"))
    groups = Group.objects.of(project).values_list("pk", "name", "lead")
    return {
        "phrases": [
            [pk, group, text[:120], *points[pk]]
            for pk, group, text in phrases.values_list("pk", "group", "text")
            if pk in points
        ],
        "groups": {pk: Group.hint_for(name, lead) or name for pk, name, lead in groups},
    }
