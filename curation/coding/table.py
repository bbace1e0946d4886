"""Every mention in a project's documents, with its group and term."""

from collections import defaultdict
from collections.abc import Iterator

from curation.alignment.models import Target, Verdict
from curation.concepts.models import Group
from curation.corpus.sightings import Scan
from curation.projects.models import Project
from ontologies.formats.spreadsheets import Cell

HEADER = ("Document", "Start", "End", "Text", "Group", "Group id", "Match", "Term id", "Term")


def coded_rows(project: Project, target: Target | None) -> Iterator[list[Cell]]:
    """A mention has a row for each of its group's terms, or one without a term."""
    names = Group.objects.of(project).values_list("pk", "name", "number")
    groups: dict[int | None, tuple[str, str]] = {
        pk: (name, f"GROUP:{Group.id_for(number)}") for pk, name, number in names
    }
    terms: dict[int | None, list[tuple[str, str, str]]] = defaultdict(list)
    if target:
        matches = target.decisions.final().filter(verdict=Verdict.MATCH).order_by("pk")
        for group, kind, term, label in matches.values_list("group", "kind", "term", "term_label"):
            terms[group].append((f"skos:{kind}Match", term, label))
    scan = Scan(project)
    for passage, mentions in scan:
        for start, end, pattern in mentions:
            place: list[Cell] = [passage.document.name, passage.start + start, passage.start + end]
            for owner in dict.fromkeys(phrase.group_id for phrase in scan.owners(pattern)):
                group_cells = groups.get(owner, ("", ""))
                for term_cells in terms.get(owner, [("", "", "")]):
                    yield [*place, passage.text[start:end], *group_cells, *term_cells]
