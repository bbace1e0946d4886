"""What labels, definitions and the corpus say of one directed pair, whatever the relation."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product

from models_ml.relations.cues import Cue, says_kind
from models_ml.relations.study import Study
from models_ml.relations.values import Origin, Pair, Sighting
from models_ml.relations.wording import GRAMMAR, Words, holds

Signs = dict[str, float]
Cued = Sequence[tuple[Sighting, Cue]]


class SignReader:
    def __init__(self, study: Study) -> None:
        self._study = study
        every = range(len(study.problem.concepts))
        self._labels = labels = {study.wording(each).words: each for each in every}
        self._genus = [self._named_genus(each) for each in every]
        self._stem = [_longest_ending(study.wording(each).words, labels) for each in every]
        self._as_genus, self._as_stem = Counter(self._genus), Counter(self._stem)
        self._named = Counter(
            named for each in every for named in {found.concept for found in study.mentions(each)}
        )
        uses = Counter(word for each in every for word in set(study.wording(each).words))
        self._rarity = {
            w: 0.2 if w in GRAMMAR else math.log(1 + len(every) / n) for w, n in uses.items()
        }

    def signs(self, pair: Pair, cued: Cued) -> Signs:
        head, tail, _ = pair
        return {
            "base": 1,
            "tail_is_a_genus": math.log1p(self._as_genus[tail] - (self._genus[head] == tail)),
            "tail_is_a_stem": math.log1p(self._as_stem[tail] - (self._stem[head] == tail)),
            "tail_is_named": math.log1p(self._named[tail]),
            "head_is_named": math.log1p(self._named[head]),
            **self._of_labels(head, tail),
            **self._of_definitions(head, tail, cued),
            **self._of_text(head, tail, cued),
        }

    def _of_labels(self, head: int, tail: int) -> Signs:
        one, other = self._study.wording(head), self._study.wording(tail)
        own, wanted = set(one.words), set(other.words)
        at = holds(one.words, other.words) if wanted <= own else -1
        end = at + len(other.words) if at >= 0 else -1
        rest = tuple(w for w in one.words[:at] + one.words[end:] if w not in GRAMMAR) * (at >= 0)
        is_same_kind = one.core[-1] == other.core[-1]
        return {
            "same_kind": is_same_kind,
            "tail_in_label": self._share(other.words, own),
            "head_in_label": self._share(one.words, wanted),
            "label_narrows": wanted < own and is_same_kind,
            "label_holds": wanted < own,
            "label_ends": end == len(one.core) or (at == 0 and len(other.words) > len(one.core)),
            "label_stem": self._stem[head] == tail,
            "label_describes": 0 <= end < len(one.core),
            "label_object": at > len(one.core) and end == len(one.words),
            "label_longest": at >= 0 and not self._holds_longer(one.words, at, end),
            "label_composed": bool(rest)
            and (rest in self._labels or rest == one.genus_words[-len(rest) :]),
            "label_widens": own < wanted,
            "label_sibling": len(own - wanted) == len(wanted - own) == 1 and len(own) > 1,
            "longer_tail": math.log(len(other.words) / len(one.words)),
        }

    def _of_definitions(self, head: int, tail: int, cued: Cued) -> Signs:
        one, other = self._study.wording(head), self._study.wording(tail)
        genus = self._genus[head]
        signs: Signs = {
            "defined": bool(one.defining),
            "tail_in_definition": self._share(other.words, one.defining),
            "tail_in_entry": self._share(other.words, one.defining.union(one.words)) > 0.99,
            "head_in_definition": self._share(one.words, other.defining),
            "other_genus": genus not in (None, tail),
            "same_genus": bool(one.genus_words) and one.genus_words == other.genus_words,
            "genus_of_tail": self._genus[tail] == head,
            "genus_kind": one.genus_words[-1:] == other.core[-1:],
            "tail_in_genus": self._share(other.words, set(one.genus_words)),
        }
        start, end = self._study.genus_span(head)
        for sighting, cue in reversed(cued):  # The earliest mention has the last word.
            if sighting.origin != Origin.DEFINITION:
                continue
            if not cue.is_forward:
                signs["named_by_tail"] = 1
                continue
            before = sighting.text[end : sighting.tail[0]].split()
            signs |= {
                "named": 1,
                "named_whole": cue.is_whole,
                "named_late": cue.is_far,
                "named_after": math.log1p(len(before)),
                "named_negated": cue.is_negated,
                "named_optional": cue.is_optional,
                "genus": genus == tail,
                "genus_alone": genus == tail and not start < sighting.tail[0] < end,
                "in_genus": sighting.tail[1] < end,
                "genus_object": genus != tail and before[:1] == ["of"] and len(before) <= 2,
            }
        return signs

    def _of_text(self, head: int, tail: int, cued: Cued) -> Signs:
        running = [(s, c) for s, c in cued if s.origin in (Origin.CORPUS, Origin.SENTENCE)]
        if not running:
            return {}
        link = self._study.graph.link(head, tail) if self._study.graph else None
        return {
            "together": any(not cue.is_far for _, cue in running),
            "association": link.pmi * link.count / (link.count + 2) if link else 0,
            "called_kind": any(says_kind(each) and cue.is_whole for each, cue in running),
            "called_wider": any(says_kind(each.reversed()) for each, _ in running),
        }

    def _holds_longer(self, words: Words, start: int, end: int) -> bool:
        """Say whether a run of a label's words lies inside a longer one that is a label too."""
        runs = product(
            range(max(start - 3, 0), start + 1), range(end, min(end + 3, len(words)) + 1)
        )
        return any(words[a:b] in self._labels for a, b in runs if end - start < b - a < len(words))

    def _share(self, words: Words, among: set[str] | frozenset[str]) -> float:
        if among.isdisjoint(words):
            return 0
        rarity = self._rarity
        return sum(rarity[w] for w in words if w in among) / sum(rarity[w] for w in words)

    def _named_genus(self, concept: int) -> int | None:
        """Return the concept whose name ends the noun phrase that opens a definition."""
        wording, (_, end) = self._study.wording(concept), self._study.genus_span(concept)
        for found in self._study.mentions(concept):
            if found.concept != concept and found.start < end <= found.end:
                return found.concept
            # "A piece of oak" is oak, if oak is "a piece of wood". With an article it would not be.
            if found.concept != concept and self._study.entry(concept)[end : found.start] == " of ":
                other = self._study.wording(found.concept)
                if other.genus_words == wording.genus_words:
                    return found.concept
        return None


def _longest_ending(words: Words, labels: dict[Words, int]) -> int | None:
    endings = (words[start:] for start in range(1, min(len(words), 16)))
    return next((labels[ending] for ending in endings if ending in labels), None)
