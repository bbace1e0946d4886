"""What ranking returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Candidate:
    term_id: str
    label: str
    confidence: float  # The probability that this term is right.
    matched_text: str  # The name, or the phrase decided earlier, that matched best.
    matched_scope: str  # "label", the synonym's scope, or "decision".
    exact: bool  # Some phrase equals that name after normalising.
    voters: tuple[int, ...]  # Positions of the phrases whose own first choice is this term.
    clashes: tuple[str, ...]  # Any of "negation", "opposite", "side" or "number".
    ambiguous: bool  # The exact name belongs to several terms.
    via: str = ""  # At a level: the label of the narrower term that the evidence is about.
