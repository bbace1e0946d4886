"""Choose among the texts that a file gives in several languages."""

from collections.abc import Sequence
from typing import NamedTuple

from ontologies.terms import Scope, Synonym


class Text(NamedTuple):
    text: str
    language: str = ""


def choose(texts: Sequence[Text], language: str) -> str:
    """Prefer the language, then a regional form of it, then no language, then English."""
    if len(texts) < 2:
        return texts[0].text if texts else ""
    wanted = language.lower().replace("_", "-")
    base = wanted.partition("-")[0]

    def preference(text: Text) -> tuple[bool, ...]:
        tag = text.language.lower()
        tag_base = tag.partition("-")[0]
        return bool(text.text), tag == wanted, tag_base == base, not tag, tag_base == "en"

    return max(texts, key=preference).text


def choose_label(names: Sequence[Text], language: str) -> tuple[str, list[Synonym]]:
    """Return the label, and the other names as synonyms."""
    label = choose(names, language)
    return label, [
        Synonym(text, Scope.EXACT, tag) for text, tag in names if text not in ("", label)
    ]
