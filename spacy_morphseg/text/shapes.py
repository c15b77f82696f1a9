"""Text with each letter replaced by one that the rules treat alike.

Few shapes serve many tokens (Izmir'de and Bursa'da share one), so a rule's answer is worth remembering.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
import regex

from .alphabet import Alphabet
from .batch import CodeTable, Words, decode
from .folding import MAX_WORD_LENGTH, fold_case

T = TypeVar("T")

_REMEMBERED_SHAPES = 20_000

# Whether these make an address or a smiley depends on the very letters around them: www.x, :-D.
_ADDRESS_SIGN = re.compile(r"[.:;=@](?=[^\s.,;:!?\"”»)])")
_CLUSTER_CLASSES = [
    regex.compile(rf"\p{{{name}}}")
    for name in (
        *(f"GCB={kind}" for kind in ("Extend", "SpacingMark", "Prepend", "L", "V", "T", "LV", "LVT")),
        *(f"InCB={kind}" for kind in ("Consonant", "Linker", "Extend")),
        "Extended_Pictographic",
    )
]


def by_shape(rule: Callable[[str], T], alphabet: Alphabet) -> Callable[[Sequence[str]], list[T]]:
    """`rule` for a batch of texts, if its answer holds positions and no text."""
    remembered, stand_ins = lru_cache(_REMEMBERED_SHAPES)(rule), CodeTable(_StandIns(alphabet).of)

    def quick_rule(texts: Sequence[str]) -> list[T]:
        batch = Words.of(texts)
        shapes = Words(stand_ins.look_up(batch.codes), batch.starts)
        as_written = batch.lengths > MAX_WORD_LENGTH
        signs = np.array([match.start() for match in _ADDRESS_SIGN.finditer(decode(batch.codes))], np.int64)
        owners = batch.word_at(signs)
        as_written[owners[owners == batch.word_at(signs + 1)]] = True
        return [
            rule(text) if exact else remembered(shape)
            for text, shape, exact in zip(texts, shapes, as_written.tolist(), strict=True)
        ]

    return quick_rule


class _StandIns:
    """For each letter, mark and digit, the first of its kind that was met."""

    def __init__(self, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.first_of_kind: dict[tuple, int] = {}

    def of(self, character: str) -> int:
        if unicodedata.category(character)[0] not in "LMN":
            return ord(character)
        kind = self._traits(character), self._traits(fold_case(character, self.alphabet.language))
        return self.first_of_kind.setdefault(kind, ord(character))

    def _traits(self, character: str) -> tuple:
        return (
            unicodedata.category(character),
            self.alphabet.knows_script(character),
            character in self.alphabet.letters,
            character in self.alphabet.cluster_cuts,
            *(bool(pattern.match(character)) for pattern in _CLUSTER_CLASSES),
        )
