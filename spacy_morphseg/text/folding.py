"""Case and Unicode folding. One character always folds to one, so offsets survive."""

import unicodedata
from functools import cache

MAX_WORD_LENGTH = 256

SEMI_SPACE = "\u200c"
HYPHENS = "-\u2010\u2011\u05be"
# These are pieces of their own, of type `sep`, as is white space between words.
SEPARATORS = HYPHENS + SEMI_SPACE

_DOTLESS_I_LANGUAGES = {"tr", "tur", "az", "aze", "crh", "gag"}
# Characters that writers use for one another, and that case folding leaves apart.
_VARIANTS = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "ي": "ی", "ك": "ک"}


def is_separator(piece: str) -> bool:
    return piece != "" and all(character in SEPARATORS or character.isspace() for character in piece)


def lower(character: str, language: str | None = None) -> str:
    if character == "I" and has_dotless_i(language):
        return "ı"
    return character.lower()[0]  # İ lowers to i and a combining dot


def has_dotless_i(language: str | None) -> bool:
    return (language or "").replace("_", "-").partition("-")[0].lower() in _DOTLESS_I_LANGUAGES


def fold_case(text: str, language: str | None = None) -> str:
    """`text` in lower case and with one spelling for variant letters, character for character."""
    return text.translate(_folding_table(has_dotless_i(language)))


def fold(text: str, language: str | None = None) -> str:
    """`text` composed and case-folded: the spelling under which words count as the same."""
    return fold_case(unicodedata.normalize("NFC", text), language)


class _FoldingTable(dict[int, str]):
    def __init__(self, language: str | None) -> None:
        self.language = language

    def __missing__(self, code: int) -> str:
        lowered = lower(chr(code), self.language)
        folded = lowered.casefold() if len(lowered.casefold()) == 1 else lowered
        self[code] = _VARIANTS.get(folded, folded)
        return self[code]


@cache
def _folding_table(dotless_i: bool) -> _FoldingTable:
    return _FoldingTable("tr" if dotless_i else None)
