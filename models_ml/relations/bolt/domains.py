"""A domain's lessons, drawn so that rare types are oversampled."""

import random
from collections import defaultdict
from collections.abc import Sequence

from models_ml.relations.bolt.augmentation import Augmenter
from models_ml.relations.bolt.lessons import Lesson, mirrored, rejected, sampled, stated
from models_ml.relations.study import Study
from models_ml.relations.values import Example

BATCH = 24
BATCHES_SORTED = 4  # Drawn together and parted by length, so that less of each is padding.
VARIANTS, MOST_VARIANTS = 30, 10_000  # Of one sentence, and of all that are taught alike.
UNRELATED_SHARE = 0.4
ENOUGH_REJECTED = 10  # From here on, rejections weigh as much as a type.


class Domain:
    def __init__(
        self,
        study: Study,
        examples: Sequence[Example],
        augmenter: Augmenter | None,
        chance: random.Random,
    ) -> None:
        self._augmenter, self._chance = augmenter, chance
        by_answer = defaultdict(list)
        for lesson in (*stated(study, examples), *mirrored(study, examples)):
            by_answer[lesson.answers[0]].append(lesson)
        none = len(study.classes) - 1
        unrelated = [by_answer.pop(none, []), list(sampled(study, chance))]
        denials = list(rejected(study))
        self.is_taught = [place in by_answer for place in range(none)]
        self.is_taught.append(any(unrelated) or bool(denials) or not by_answer)
        share = max(len(by_answer), 1) * UNRELATED_SHARE / (1 - UNRELATED_SHARE)
        pools = [
            *((self._augmented(alike), 1.0) for alike in by_answer.values()),
            (self._augmented(unrelated[0]), share / 2 if study.expects_unrelated else 1),
            (unrelated[1], share / 2),
            (denials, min(len(denials) / ENOUGH_REJECTED, 1)),
        ]
        self._pools = [pool for pool, _ in pools if pool]
        self._weights = [weight for pool, weight in pools if pool]
        self._waiting: list[list[Lesson]] = []

    def __bool__(self) -> bool:
        return bool(self._pools)

    def batch(self) -> list[Lesson]:
        if not self._waiting:
            pools = self._chance.choices(self._pools, self._weights, k=BATCH * BATCHES_SORTED)
            drawn = sorted(map(self._chance.choice, pools), key=lambda one: len(one.sentence.words))
            self._waiting = [drawn[start : start + BATCH] for start in range(0, len(drawn), BATCH)]
            self._chance.shuffle(self._waiting)
        return self._waiting.pop()

    def _augmented(self, lessons: list[Lesson]) -> list[Lesson]:
        """Repeat a sentence where no variant is found, so that each keeps an equal share."""
        if not self._augmenter or not lessons:
            return lessons
        tries = min(VARIANTS, MOST_VARIANTS // len(lessons))
        found = []
        for sentence, answers in lessons:
            variants = list(self._augmenter.variants(sentence, tries, self._chance))
            variants += [sentence] * (tries + 1 - len(variants))
            found += [Lesson(each, answers) for each in variants]
        return found
