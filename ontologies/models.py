"""Stored ontology releases. A release never changes once it is published."""

import re
from typing import Any, Self
from urllib.parse import quote

from django.conf import settings
from django.db import models

from ontologies import terms
from ontologies.terms import Relation

# The stem of the IRIs that are made for terms and ontologies whose file gives none.
LOCAL_STEM = "urn:termloom:ontology:"


class ReleaseQuerySet(models.QuerySet["Release"]):
    def published(self) -> Self:
        return self.exclude(digest="")

    def visible_to(self, user: Any) -> Self:
        return self.published().filter(viewers=user)


class Release(models.Model):
    digest = models.CharField(max_length=64, blank=True)  # Set last: it publishes the release.
    title = models.TextField()
    version = models.TextField(blank=True)
    iri = models.TextField(blank=True)
    prefixes = models.JSONField(default=dict)
    warnings = models.JSONField(default=list)
    relations = models.JSONField(default=list)  # The fields of each `Relation`, by name.
    # Stored before relations were read: they are known from edges alone, until the file returns.
    lacks_relation_names = models.BooleanField(default=False)
    live_count = models.PositiveIntegerField()
    obsolete_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    viewers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="releases")

    objects = ReleaseQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("digest", condition=~models.Q(digest=""), name="one_release")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def local_iri(self) -> str:
        return LOCAL_STEM + self.digest[:16]

    @property
    def relation_values(self) -> dict[str, Relation]:
        return {fields["id"]: Relation(**fields) for fields in self.relations}

    @property
    def exported_version(self) -> str:
        """The stated version, else the file's hash, which identifies it as well."""
        return self.version or f"sha256:{self.digest[:16]}"


class StoredTerm(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="terms", db_index=False)
    key = models.TextField()  # The term's id.
    short_key = models.TextField()
    label = models.TextField()
    obsolete = models.BooleanField()
    is_root = models.BooleanField()
    child_count = models.PositiveIntegerField()
    details = models.JSONField()  # The other fields of `Term`, where they are not empty.

    class Meta:
        constraints = [models.UniqueConstraint("release", "key", name="one_term")]
        indexes = [
            models.Index(fields=["release", "short_key"]),
            models.Index(fields=["release"], condition=models.Q(is_root=True), name="root_terms"),
        ]

    def __str__(self) -> str:
        return self.label

    @staticmethod
    def details_of(term: terms.Term) -> dict[str, Any]:
        own_columns = ("id", "label", "obsolete")
        return {k: v for k, v in term._asdict().items() if v and k not in own_columns}

    @property
    def value(self) -> terms.Term:
        details: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in self.details.items()
        }
        details["synonyms"] = tuple(
            terms.Synonym(text, terms.Scope(scope), language)
            for text, scope, language in details.get("synonyms", ())
        )
        details["edges"] = tuple(terms.Edge(*edge) for edge in details.get("edges", ()))
        details["attributes"] = tuple(map(tuple, details.get("attributes", ())))
        return terms.Term(self.key, self.label, obsolete=self.obsolete, **details)

    @property
    def parents(self) -> list[str]:
        return list(self.details.get("parents", ()))

    @property
    def display_id(self) -> str:
        """The id without the long stem that IRIs share."""
        return re.split("[/#]", self.key.rstrip("/"))[-1] if "://" in self.key else self.key

    def iri_in(self, release: Release) -> str:
        return str(self.details.get("iri") or f"{release.local_iri}:{quote(self.key, safe=':')}")


class ParentLink(models.Model):
    """The reverse of a term's parents, so that its children can be looked up."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="links", db_index=False)
    parent = models.TextField()
    child = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["release", "parent"])]

    def __str__(self) -> str:
        return f"{self.child} under {self.parent}"
