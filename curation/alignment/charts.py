"""Lay out the Learning screen's charts, in the coordinates of `alignment/_chart.html`."""

import math
from collections.abc import Sequence
from typing import Any

from curation.alignment.measures import CUTOFFS, Band, Hits

LEFT, RIGHT, TOP, BOTTOM = 44, 404, 10, 200
QUARTERS = (0, 0.25, 0.5, 0.75, 1)


def curve_chart(points: Sequence[tuple[int, Hits]]) -> dict[str, Any]:
    most = 20 * math.ceil(points[-1][0] / 20)
    lines = [
        (k, " ".join(f"{_x(made / most)},{_y(found.shares[place])}" for made, found in points))
        for place, k in enumerate(CUTOFFS)
    ]
    return _axes([f"{share * most:,.0f}" for share in QUARTERS]) | {"lines": lines}


def calibration_chart(bands: Sequence[Band]) -> dict[str, Any]:
    most = max(band.groups for band in bands)
    dots = [
        (_x(b.stated), _y(b.right), round(3 + 6 * math.sqrt(b.groups / most)), b) for b in bands
    ]
    diagonal = f"{LEFT},{BOTTOM} {RIGHT},{TOP}"
    return _axes([f"{share:.0%}" for share in QUARTERS]) | {"dots": dots, "diagonal": diagonal}


def _axes(labels: Sequence[str]) -> dict[str, Any]:
    return {
        "across": [(_x(share), label) for share, label in zip(QUARTERS, labels, strict=True)],
        "up": [(_y(share), f"{share:.0%}") for share in QUARTERS],
    }


def _x(share: float) -> int:
    return round(LEFT + share * (RIGHT - LEFT))


def _y(share: float) -> int:
    return round(BOTTOM - share * (BOTTOM - TOP))
