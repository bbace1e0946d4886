"""Store ontology files as releases, and load them again."""

from collections.abc import Callable
from pathlib import Path

from django.db import IntegrityError, transaction

from ontologies.batches import batches
from ontologies.formats.ontology import ontology_digest, read_ontology
from ontologies.models import ParentLink, Release, StoredTerm
from ontologies.terms import Ontology, short_id


def release_import(
    *, path: Path, name: str, language: str = "en", progress: Callable[[int, int], None]
) -> Release:
    """Store a file, or find it already stored. Nobody sees a release until it is whole."""
    digest = ontology_digest(path, language=language)
    if stored := Release.objects.filter(digest=digest).first():
        if stored.lacks_relation_names:
            _name_relations(stored, read_ontology(path, name=name, language=language))
        return stored
    ontology = read_ontology(path, name=name, language=language)
    release = Release.objects.create(
        title=ontology.title or name,
        version=ontology.version,
        iri=ontology.iri,
        prefixes=dict(ontology.prefixes),
        warnings=ontology.warnings,
        relations=[relation._asdict() for relation in ontology.relations.values()],
        live_count=len(ontology.live),
        obsolete_count=len(ontology.terms) - len(ontology.live),
    )
    try:
        _store_terms(release, ontology, progress)
        release.digest = digest
        with transaction.atomic():
            release.save(update_fields=["digest"])
    except IntegrityError:  # Another job stored the same file meanwhile.
        release.delete()
        return Release.objects.get(digest=digest)
    except Exception:
        release.delete()
        raise
    return release


def _name_relations(release: Release, ontology: Ontology) -> None:
    uses = {key: relation.uses for key, relation in release.relation_values.items()}
    release.relations = [
        relation._replace(uses=uses.get(key, 0))._asdict()
        for key, relation in ontology.relations.items()
    ]
    release.lacks_relation_names = False
    release.save(update_fields=["relations", "lacks_relation_names"])


def _store_terms(
    release: Release, ontology: Ontology, progress: Callable[[int, int], None]
) -> None:
    done = 0
    for batch in batches(ontology.terms.values()):
        progress(done, len(ontology.terms))
        terms = [
            StoredTerm(
                release_id=release.pk,
                key=term.id,
                short_key=short_id(term.id),
                label=term.label,
                obsolete=term.obsolete,
                is_root=not term.parents and not term.obsolete,
                child_count=len(ontology.children.get(term.id, ())),
                details=StoredTerm.details_of(term),
            )
            for term in batch
        ]
        links = [
            ParentLink(release_id=release.pk, parent=parent, child=term.id)
            for term in batch
            if not term.obsolete
            for parent in term.parents
        ]
        with transaction.atomic():
            StoredTerm.objects.bulk_create(terms)
            ParentLink.objects.bulk_create(links)
        done += len(batch)
    progress(done, done)


def release_load(release: Release) -> Ontology:
    return Ontology(
        terms={term.key: term.value for term in release.terms.order_by("pk").iterator(5000)},
        title=release.title,
        version=release.version,
        iri=release.iri,
        prefixes=release.prefixes,
        relations=release.relation_values,
    )
