"""Which words follow which, for putting a likely word in another's place."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

RAREST = 2  # An n-gram that is seen less often is dropped.


class Trigrams:
    def __init__(self, texts: Iterable[Sequence[str]], offered: Container[str]) -> None:
        counts = Counter(
            tuple(words[start : place + 1])
            for words in texts
            for place, word in enumerate(words)
            if word in offered
            for start in range(max(place - 2, 0), place + 1)
        )
        self._followers = defaultdict(list)
        for gram, count in counts.most_common():
            if count >= RAREST:
                self._followers[gram[:-1]].append(gram[-1])

    def substitutes(self, words: Sequence[str], place: int, most: int) -> list[str]:
        """Return other words that follow the two before, or the one, or any. Commonest first."""
        for start in range(max(place - 2, 0), place + 1):
            followers = self._followers.get(tuple(words[start:place]), [])[: most + 1]
            if others := [word for word in followers if word != words[place]]:
                return others[:most]
        return []
