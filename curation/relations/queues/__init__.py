"""How the two queues of the Relations screen show a suggestion, and what accepting one does."""

from curation.review.screens import Screen

SCREEN = Screen("relations", "Relations")
EDGE, NOVELTY = "edge", "novelty"
