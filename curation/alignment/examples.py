"""A target's groups and decisions, as the plain values that models take."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from curation.alignment.models import Target, Verdict
from curation.concepts.models import Group, Phrase
from models_ml.alignment.examples import Example


def texts_of(groups: QuerySet[Group]) -> dict[int, tuple[str, ...]]:
    """A name may be a mere number, so it stands in only for a group without phrases."""
    texts = defaultdict(list)
    phrases = Phrase.objects.filter(group__in=groups.values("pk"), live=True).order_by("pk")
    for group_id, text in phrases.values_list("group", "text"):
        texts[group_id].append(text)
    names = groups.order_by("pk").values_list("pk", "name")
    return {pk: tuple(texts[pk] or [name]) for pk, name in names}


def all_texts(target: Target) -> list[tuple[str, ...]]:
    return list(texts_of(Group.objects.of(target.project)).values())


def flattened(groups: Iterable[tuple[str, ...]]) -> list[str]:
    return [text for texts in groups for text in texts]


def examples_of(target: Target) -> dict[int, Example]:
    """Return what people have decided, by the id of the group."""
    teaching = target.decisions.teaching()
    texts = texts_of(Group.objects.filter(pk__in=teaching.values("group")))
    terms = defaultdict(list)
    for group, verdict, term in teaching.order_by("term").values_list("group", "verdict", "term"):
        terms[group, verdict].append(term)
    return {
        group: Example(
            phrases,
            matches=tuple(terms[group, Verdict.MATCH]),
            rejections=tuple(terms[group, Verdict.REJECT]),
            no_term=bool(terms[group, Verdict.NO_TERM]),
        )
        for group, phrases in texts.items()
    }


def decided_count(target: Target) -> int:
    return target.decisions.teaching().values("group").distinct().count()
