"""What a project's ontology says of its phrases and groups, as evidence of new concepts."""

from collections.abc import Sequence

from curation.alignment.loaded import ready_index
from curation.alignment.models import Target, Verdict
from curation.alignment.ranking import quick_ranker
from curation.upkeep.snapshot import Snapshot
from models_ml.grouping.vocabulary import Terms, Vocabulary


def vocabulary_of(now: Snapshot) -> Vocabulary | None:
    target = Target.objects.of(now.project).first()
    if not (target and (index := ready_index(target))):
        return None
    ranker = quick_ranker(target, index)

    def of_phrases(texts: Sequence[str]) -> list[Terms]:
        ranked = ranker.rank({-1 - place: [text] for place, text in enumerate(texts)})
        return [{each.term_id: each.confidence for each in found} for found, _ in ranked]

    def of_groups(groups: Sequence[int]) -> list[Terms]:
        ids = now.group_ids[list(groups)].tolist()
        guessed = target.rankings.filter(group__in=ids).values_list("group", "term", "confidence")
        terms = {group: {term: share or 0} for group, term, share in guessed}
        matches = target.decisions.final().filter(group__in=ids, verdict=Verdict.MATCH)
        for group, term in matches.values_list("group", "term"):
            terms.setdefault(group, {})[term] = 1
        return [terms.get(pk, {}) for pk in ids]

    return Vocabulary(of_phrases, of_groups)
