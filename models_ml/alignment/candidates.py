"""What ranking returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Candidate:
    term_id: str
    label: str
    confidence: float  # The probability that this term is right.
    matched_text: str  # The term's name that matched best.
    matched_scope: str  # "label", or the synonym's scope.
    exact: bool  # Some phrase equals that name after normalising.
    voters: tuple[int, ...]  # Positions of the phrases whose own first choice is this term.
    clashes: tuple[str, ...]  # With any phrase: "negation", "opposite", "side" or "number".
    ambiguous: bool  # The exact name belongs to several terms.
