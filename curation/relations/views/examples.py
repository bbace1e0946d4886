"""Paste or upload a table of examples."""

import csv
import io
import tempfile
from pathlib import Path
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.history.views import announce
from curation.projects.forms import FileForm
from curation.projects.http import ProjectRequest
from curation.relations.examples import examples_import, plan_examples
from ontologies.errors import InputError
from ontologies.formats.named_columns import Rows
from ontologies.formats.relation_tables import ExampleRow, read_example_table


def examples(request: ProjectRequest) -> HttpResponse:
    """A table without a problem is added at once. Any other comes back as text, to be put right."""
    context: dict[str, Any] = {"text": request.POST.get("pasted", "")}
    if request.method == "POST":
        try:
            table = _read(request)
            plan = plan_examples(request.project, table)
            if plan.edges and (not plan.problems or "anyway" in request.POST):
                announce(
                    request,
                    examples_import(project=request.project, actor=request.user, table=table),
                )
                return redirect("relations:relations", request.project.pk)
        except InputError as error:
            context["error"] = error
        else:
            context |= {"plan": plan, "assumption": table.assumption}
            context["text"] = _as_text(table) if request.FILES else context["text"]
    return render(request, "relations/examples.html", context)


def _read(request: ProjectRequest) -> Rows[ExampleRow]:
    file = FileForm(request.POST, request.FILES).chosen()
    if not request.FILES:
        return read_example_table(request.POST["pasted"])
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "examples")).open("wb") as copy:
            copy.writelines(file.chunks())
        return read_example_table(path, name=file.name or "")


def _as_text(table: Rows[ExampleRow]) -> str:
    """Write each row on the line that it had in its file."""
    lines = {1: ExampleRow._fields[1:]} | {row.line: row[1:] for row in table.values}
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(
        [" ".join(cell.split()) for cell in lines.get(number, ())]
        for number in range(1, max(lines) + 1)
    )
    return text.getvalue()
