"""How good the candidates were that curators really saw."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from curation.alignment.models import Manner, Target, Verdict

CUTOFFS = (1, 5, 10)
CURVE_POINTS = 20
LEAST_FOR_A_POINT = 10
CONFIDENCE_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 0.9)


class Showing(NamedTuple):
    """A group that was decided one by one, with candidates on the screen."""

    version: str
    confidence: float  # The first candidate's.
    is_match: bool
    rank: int | None  # The best rank among the terms that were chosen.


class Hits(NamedTuple):
    matched: int
    shares: tuple[float, ...]  # For each of CUTOFFS.


class Band(NamedTuple):
    groups: int
    stated: float
    right: float


def showings(target: Target) -> list[Showing]:
    """Return them in the order of deciding."""
    read = target.decisions.final().filter(manner=Manner.SINGLE).exclude(verdict=Verdict.REJECT)
    rows = read.order_by("pk").values_list(
        "group", "model_version", "shown__0__1", "verdict", "rank"
    )
    found: dict[int, Showing] = {}
    for group, version, confidence, verdict, rank in rows:
        if confidence is not None:
            first = found.setdefault(group, Showing(version, confidence, False, None))
            best = min(filter(None, (first.rank, rank)), default=None)
            found[group] = first._replace(is_match=verdict == Verdict.MATCH, rank=best)
    return list(found.values())


def hits(seen: Sequence[Showing]) -> Hits:
    ranks = [each.rank for each in seen if each.is_match]
    within = [sum(rank is not None and rank <= k for rank in ranks) for k in CUTOFFS]
    return Hits(len(ranks), tuple(count / max(len(ranks), 1) for count in within))


def hits_by_version(seen: Sequence[Showing]) -> dict[str, Hits]:
    by_version = defaultdict(list)
    for each in seen:
        by_version[each.version].append(each)
    return {version: hits(theirs) for version, theirs in by_version.items()}


def curve(seen: Sequence[Showing]) -> list[tuple[int, Hits]]:
    """Return, at even steps, the number of decisions made and the hits among the latest ones."""
    step = max(LEAST_FOR_A_POINT, len(seen) // CURVE_POINTS)
    ends = range(len(seen), step - 1, -step)[::-1]
    points = [(end, hits(seen[max(0, end - 3 * step) : end])) for end in ends]
    return [(end, found) for end, found in points if found.matched]


def calibration(seen: Sequence[Showing]) -> list[Band]:
    """A "no term" counts here: its first candidate was wrong."""
    bands = defaultdict(list)
    for each in seen:
        bands[max(low for low in CONFIDENCE_BANDS if low <= each.confidence)].append(each)
    return [
        Band(
            groups=len(band),
            stated=sum(each.confidence for each in band) / len(band),
            right=sum(each.rank == 1 for each in band) / len(band),
        )
        for _, band in sorted(bands.items())
    ]
