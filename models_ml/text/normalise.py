"""Reduce the spellings of one text to a single key, keeping whatever changes its meaning."""

import re
import unicodedata

GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", GREEK_NAMES.split(), strict=True))
# Letters that Unicode does not split into a base and an accent.
PLAIN_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
APOSTROPHES = "'’‘`ʼ"

# A Greek letter used as a symbol, not as part of a Greek word.
LONE_GREEK = re.compile(r"(?<![α-ω])[α-ω](?![α-ω])")
# A hyphen joins words or stands between spaces. At one edge of a word, it is a minus sign.
JOINING_HYPHEN = re.compile(r"(?<=\S)-+(?=[^\s-])")
LOOSE_HYPHEN = re.compile(r"(?<!\S)-+(?!\S)(?=.*[^\s-])")
NOT_DECIMAL_POINT = re.compile(r"\.(?!\d)|(?<=[^\d\s])\.")


class _Characters(dict[int, str]):
    """A table for `str.translate` that fills itself as characters turn up."""

    def __missing__(self, code: int) -> str:
        self[code] = _simplify(chr(code))
        return self[code]


def _simplify(character: str) -> str:
    category = unicodedata.category(character)
    # U+0338 is the stroke that turns = into ≠.
    accent = "\u0300" <= character <= "\u036f" and character != "\u0338"
    if accent or category == "Cf" or character in APOSTROPHES:
        return ""
    if category == "Pd" or character == "−":
        return "-"
    if character == ".":
        return "."
    if category[0] == "S" or character in "#%":
        return f" {character} "
    if category[0] in "PZC":
        return " "
    return PLAIN_LETTERS.get(character, character)


_CHARACTERS = _Characters()


def normalise(text: str) -> str:
    """Return lower-case words and signs, parted by single spaces.

    >>> normalise("Café-au-lait (HER2-), β_blocker")
    'cafe au lait her2 - beta blocker'
    """
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    text = text.translate(_CHARACTERS)
    if "." in text:
        text = NOT_DECIMAL_POINT.sub(" ", text)
    if "-" in text:
        text = LOOSE_HYPHEN.sub(" ", JOINING_HYPHEN.sub(" ", text)).replace("-", " - ")
    if not text.isascii():
        text = LONE_GREEK.sub(lambda letter: f" {GREEK[letter[0]]} ", text)
    return " ".join(text.split())
