"""Give each proposal its evidence, and its reasons in the curator's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from models_ml.relations.cues import cue_of, saying
from models_ml.relations.method import Method
from models_ml.relations.names import relation_key, relation_words
from models_ml.relations.study import Study
from models_ml.relations.values import UNRELATED, Edge, Evidence, Origin, Pair, Proposal, Sighting
from models_ml.relations.wording import holds

MOST_EVIDENCE = 3


def explained(
    study: Study, method: Method, proposals: Sequence[Proposal], pairs: Sequence[Pair]
) -> list[Proposal]:
    seen = [_best_sightings(study, *each) for each in zip(proposals, pairs, strict=True)]
    claims = [(s, p.edge.relation) for p, found in zip(proposals, seen, strict=True) for s in found]
    weights, hints = iter(method.weigh_words(claims)), defaultdict(list)
    for head, relation, tail in study.hints:
        hints[head, tail].append(relation)
    return [
        proposal._replace(
            evidence=tuple(Evidence(each, next(weights)) for each in found),
            reasons=tuple(_reasons(study, proposal.edge, found, hints.get(pair[:2], []))),
        )
        for proposal, pair, found in zip(proposals, pairs, seen, strict=True)
    ]


def _best_sightings(study: Study, proposal: Proposal, pair: Pair) -> list[Sighting]:
    if (relation := proposal.edge.relation) == UNRELATED:
        return []
    found = sorted(study.sightings(pair), key=lambda s: -saying(cue_of(s).words, relation).share)
    firsts: dict[str, Sighting] = {}
    return [each for each in found if firsts.setdefault(each.text, each) is each][:MOST_EVIDENCE]


def _reasons(
    study: Study, edge: Edge, sightings: Sequence[Sighting], hinted: Sequence[str]
) -> Iterator[str]:
    if edge.relation == UNRELATED:
        return
    head, tail = (f"“{study.problem.concepts[each].label}”" for each in (edge.head, edge.tail))
    one, other = study.wording(edge.head), study.wording(edge.tail)
    for relation in dict.fromkeys(map(relation_key, hinted)):
        yield f"An ontology links their terms by “{relation_words(relation)}”."
    defining = [each for each in sightings if each.origin == Origin.DEFINITION]
    if other.words == one.genus_words[-len(other.words) :]:
        yield f"The definition of {head} opens with {tail}."
    elif defining:
        names = (head, tail) if cue_of(defining[0]).is_forward else (tail, head)
        yield "The definition of {} names {}.".format(*names)
    cues = (cue_of(each) for each in sightings if each.origin != Origin.DEFINITION)
    if verb := next((cue.verb for cue in cues if cue.verb and not cue.is_far), None):
        yield f"A sentence links them by “{' '.join(verb)}”."
    if is_held := holds(one.words, other.words) >= 0:
        yield f"The name {head} holds {tail}."
    if link := study.graph and study.graph.link(edge.head, edge.tail):
        times = "once" if link.count == 1 else f"{link.count:,} times"
        yield f"They occur close together {times} in the documents."
    if not (sightings or hinted or is_held):
        yield "No text links them: this rests on their names, and on pairs that resemble them."
