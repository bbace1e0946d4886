"""Download the curator's own ontology."""

import io

from django.http import Http404, HttpResponse

from curation.alignment.views.exchange import attachment
from curation.projects.http import ProjectRequest
from curation.relations.exporting import publication_of
from ontologies.formats.syntax import Syntax

FILES = {
    "owl": (Syntax.XML, "owl"),
    "owl-turtle": (Syntax.TURTLE, "owl.ttl"),
    "skos": (Syntax.TURTLE, "skos.ttl"),
    "skos-xml": (Syntax.XML, "skos.rdf"),
}


def download(request: ProjectRequest, format: str) -> HttpResponse:
    from ontologies.formats.rdf_writers import write_owl, write_skos  # rdflib is slow to load.

    if format not in FILES:
        raise Http404
    syntax, suffix = FILES[format]
    write = write_owl if format.startswith("owl") else write_skos
    content = write(publication_of(request.project), syntax)
    return attachment(io.BytesIO(content), request.project.name, suffix)
