"""Take mappings out of a project, and bring earlier ones in."""

import io
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from curation.alignment import status
from curation.alignment.exports import Sheet, mapping_set
from curation.alignment.mapping_import import mappings_import, plan_mappings
from curation.alignment.models import Target
from curation.alignment.rechecks import rechecks_of
from curation.alignment.views.scope import chosen_target, target_in
from curation.history.views import announce
from curation.projects.forms import FileForm
from curation.projects.http import ProjectRequest, waiting_upload
from curation.projects.services import upload_store
from ontologies.formats.spreadsheets import write_csv, write_xlsx
from ontologies.formats.sssom import read_sssom, write_sssom

SHEET_WRITERS = {"xlsx": write_xlsx, "csv": write_csv}
PREVIEW_ROWS = 8


def export(request: ProjectRequest) -> HttpResponse:
    target = chosen_target(request)
    context = {
        "target": target,
        "targets": Target.objects.of(request.project),
        "tally": status.progress(target)[0] if target else None,
        "rechecks": rechecks_of(target).count() if target else 0,
    }
    return render(request, "alignment/export.html", context)


def download(request: ProjectRequest, target_id: int, suffix: str) -> HttpResponse:
    target = target_in(request, target_id)
    # The whole file is written first, so that a failure shows an error and saves nothing.
    file = io.BytesIO()
    if suffix in SHEET_WRITERS:
        sheet = Sheet(target)
        SHEET_WRITERS[suffix](file, sheet.header, sheet.rows())
    else:
        file.write(write_sssom(mapping_set(target, rejections="rejections" in request.GET)))
    return attachment(file, request.project.name, suffix)


def attachment(file: io.BytesIO, title: str, suffix: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'mappings'}.{suffix}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(file.getvalue(), content_type="application/octet-stream", headers=headers)


@require_POST
def upload_mappings(request: ProjectRequest, target_id: int) -> HttpResponse:
    target = target_in(request, target_id)
    upload = upload_store(actor=request.user, file=FileForm(request.POST, request.FILES).chosen())
    return redirect("alignment:preview_mappings", request.project.pk, target.pk, upload.pk)


def preview_mappings(request: ProjectRequest, target_id: int, upload_id: UUID) -> HttpResponse:
    target, upload = target_in(request, target_id), waiting_upload(request, upload_id)
    mappings, problems = read_sssom(upload.path, name=upload.name)
    if request.method == "POST":
        change = mappings_import(
            target=target, actor=request.user, mappings=mappings, name=upload.name
        )
        announce(request, change)
        upload.delete()
        return redirect(change.link)
    plan = plan_mappings(target, mappings)
    context = {
        "target": target,
        "upload": upload,
        "plan": plan,
        "sample": plan.decisions[:PREVIEW_ROWS],
        "problems": sorted(problems + plan.problems, key=lambda problem: problem.line),
    }
    return render(request, "alignment/preview_mappings.html", context)
