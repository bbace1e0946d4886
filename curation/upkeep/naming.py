"""Find candidate terms for proposed groups: new concepts, and the halves of a split."""

from django.db.models import Q

from curation.alignment.loaded import index_of
from curation.alignment.models import BY_SPELLING, ModelVersion, Target
from curation.alignment.ranking import quick_ranker
from curation.concepts.models import Phrase
from curation.jobs.models import UNLISTED, Queue
from curation.jobs.running import Run, job_handler
from curation.jobs.services import job_start
from curation.projects.models import Project
from curation.review.models import Suggestion
from curation.upkeep.queues import CONCEPT, SPLIT
from models_ml.alignment.candidates import Candidate

CANDIDATES = 6
PHRASES_A_GROUP = 30
CARDS_A_JOB = 40  # The one that is wanted and the next, so that opening them takes no wait.


def terms_are_due(suggestion: Suggestion) -> bool:
    """Say whether a card's candidates are missing or outdated, and if so send for them."""
    target = Target.objects.of(suggestion.project).first()
    if is_due := bool(target and suggestion.terms.get("stamp") != _stamp(target)):
        naming_start(suggestion.project, suggestion.pk)
    return is_due


def naming_start(project: Project, wanted: int = 0) -> None:
    if Target.objects.of(project).exists():
        subject = f"terms:{project.pk}"
        job_start(
            name_cards,
            project=project,
            subject=subject,
            title=UNLISTED,
            queue=Queue.SHORT,
            wanted=wanted,
        )


@job_handler
def name_cards(run: Run, wanted: int) -> None:
    project = run.job.project
    if not (target := Target.objects.of(project).first()):
        return
    stamp = _stamp(target)
    outdated = Q(terms__stamp__isnull=True) | ~Q(terms__stamp=stamp)
    due = project.suggestions.open().filter(outdated, kind__in=[CONCEPT, SPLIT])
    cards = {
        *due.filter(pk=wanted),
        *due.filter(kind=CONCEPT).order_by("-mentions", "pk")[:CARDS_A_JOB],
        *due.filter(kind=SPLIT).order_by("-confidence", "pk")[:CARDS_A_JOB],
    }
    if not cards:
        return
    parts = [
        (card, ids[:PHRASES_A_GROUP])
        for card in cards
        for ids in filter(None, [card.items, card.evidence.get("staying")])
    ]
    asked = Phrase.objects.filter(pk__in=[pk for _, ids in parts for pk in ids])
    texts = dict(asked.values_list("pk", "text"))
    ranker = quick_ranker(target, index_of(target))
    # No group has a negative id, so none of these is taken for one that has been decided.
    ranked = ranker.rank({-1 - at: [texts[pk] for pk in ids] for at, (_, ids) in enumerate(parts)})
    for card in cards:
        card.terms = {"stamp": stamp, "target": target.pk, "version": ranker.tag, "lists": []}
    for (card, _), (found, _) in zip(parts, ranked, strict=True):
        card.terms["lists"].append([_stored(each) for each in found[:CANDIDATES]])
    Suggestion.objects.bulk_update(cards, ["terms"])


def _stored(each: Candidate) -> tuple[str, str, float, bool, str]:
    is_warned = bool(each.clashes or each.ambiguous)
    return each.term_id, each.label, each.confidence, is_warned, each.matched_text


def _stamp(target: Target) -> str:
    version = ModelVersion.objects.in_use(target)
    return f"{target.pk} {target.scope} {version.tag if version else BY_SPELLING}"
