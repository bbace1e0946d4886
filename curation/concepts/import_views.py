"""Bring phrases into a new or an existing project: upload, preview, confirm."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.concepts.forms import ENCODINGS, SEPARATORS, PreviewForm, layout_of
from curation.concepts.import_plan import ImportPlan, plan_import, suits_review
from curation.concepts.importing import phrases_import
from curation.history.views import announce
from curation.projects.forms import FileForm, valid_data
from curation.projects.http import SignedInRequest, waiting_upload
from curation.projects.models import Project, Upload
from curation.projects.services import project_create, upload_store
from ontologies.errors import InputError
from ontologies.formats.files import plain_name
from ontologies.formats.phrases import read_phrase_table

PREVIEW_ROWS = 8


def choose_file(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        file = FileForm(request.POST, request.FILES).chosen()
        return redirect(f"{request.path}{upload_store(actor=request.user, file=file).pk}/")
    return render(request, "concepts/choose_file.html")


def preview(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    project: Project | None = getattr(request, "project", None)
    upload = waiting_upload(request, upload_id)
    form = PreviewForm(request.POST or request.GET)
    context: dict[str, Any] = {
        "upload": upload,
        "form": form,
        "separators": SEPARATORS,
        "encodings": ENCODINGS,
        "project_name": form.data.get("name") or plain_name(upload.name).stem[:200],
    }
    try:
        data = valid_data(form)
        table = read_phrase_table(upload.path, name=upload.name, options=form.options())
        for_review = data["groupless"] == "review" if data["groupless"] else suits_review(project)
        plan = plan_import(project, table, form.columns(table), for_review=for_review)
        # Only what was previewed is imported.
        if request.method == "POST" and data["layout"] == layout_of(table):
            return _confirm(request, project, upload, plan, context["project_name"])
    except InputError as error:
        context["error"] = error
    else:
        roles = {position: role for role, position in asdict(plan.columns).items()}
        context |= {
            "plan": plan,
            "table": table,
            "layout": layout_of(table),
            "chosen": asdict(plan.columns),
            "header": [(name, roles.get(i)) for i, name in enumerate(table.header)],
            "sample": table.rows[:PREVIEW_ROWS],
        }
    return render(request, "concepts/preview.html", context)


def _confirm(
    request: SignedInRequest, project: Project | None, upload: Upload, plan: ImportPlan, name: str
) -> HttpResponse:
    if project:
        announce(request, phrases_import(project=project, actor=request.user, plan=plan))
        upload.delete()
        return redirect("review:review" if plan.ungrouped else "concepts:groups", project.pk)
    project = project_create(owner=request.user, name=name)
    try:
        phrases_import(project=project, actor=request.user, plan=plan)
    except Exception:
        project.delete()
        raise
    upload.delete()
    return redirect("alignment:choose_ontology", project.pk)
