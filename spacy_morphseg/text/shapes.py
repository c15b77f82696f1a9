"""Text with each letter replaced by one that the rules treat alike.

Few shapes serve many tokens (Izmir'de and Bursa'da share one), so a rule's answer is worth remembering.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

import regex

from .alphabet import Alphabet
from .folding import MAX_WORD_LENGTH, fold_case

T = TypeVar("T")

_REMEMBERED_SHAPES = 20_000

# Whether these make an address or a smiley depends on the very letters around them: www.x, :-D.
_ADDRESS_SIGN = re.compile(r"[.:;=@][^\s.,;:!?\"”»)]")
_CLUSTER_CLASSES = [
    regex.compile(rf"\p{{{name}}}")
    for name in (
        *(f"GCB={kind}" for kind in ("Extend", "SpacingMark", "Prepend", "L", "V", "T", "LV", "LVT")),
        *(f"InCB={kind}" for kind in ("Consonant", "Linker", "Extend")),
        "Extended_Pictographic",
    )
]


def by_shape(rule: Callable[[str], T], alphabet: Alphabet) -> Callable[[str], T]:
    """A quicker `rule`, for one whose answer holds positions and no text."""
    remembered, stand_ins = lru_cache(_REMEMBERED_SHAPES)(rule), _StandIns(alphabet)

    def quick_rule(text: str) -> T:
        if len(text) > MAX_WORD_LENGTH or _ADDRESS_SIGN.search(text):
            return rule(text)
        return remembered(text.translate(stand_ins))

    return quick_rule


class _StandIns(dict[int, int]):
    """For each letter, mark and digit, the first of its kind that was met."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.first_of_kind: dict[tuple, int] = {}

    def __missing__(self, code: int) -> int:
        spellings = chr(code), fold_case(chr(code), self.alphabet.language)
        stands_alone = unicodedata.category(chr(code))[0] not in "LMN"
        kind = tuple(map(self._traits, spellings))
        self[code] = code if stands_alone else self.first_of_kind.setdefault(kind, code)
        return self[code]

    def _traits(self, character: str) -> tuple:
        return (
            unicodedata.category(character),
            self.alphabet.knows_script(character),
            character in self.alphabet.letters,
            character in self.alphabet.cluster_cuts,
            *(bool(pattern.match(character)) for pattern in _CLUSTER_CLASSES),
        )
