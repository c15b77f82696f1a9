"""What training finds and a model stores, and the weights that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import load_arrays, require, save_arrays
from ...compiled import kernel
from .chart import EDGE, KINDS, LONGEST_MORPH, PREFIX, ROOT, SUFFIX, Grammar, slot_of

_FILE = "counts.safetensors"
_MOST_LETTERS = 1000
_RAREST_LETTER = 3
_ALPHABETIC_BITS = 4.3  # what one letter tells in an alphabet

K = dict(pp=1, s1=0.25, s2=1, r3=0.2, r4=0.5, r2=1e-4, aR=1.5, aS=10, dS=2, hide=0.04, lp=1.2, ss=3, rr=1, dss=3, da=0.33, it=5,
  keep=1e-4, ia=12, inner=0.5, sk=0.1, e1=0.11, is1=1, prune=1e-3, prel=1, first=1e4, push=0, ma=6, dhide=1, rs=1, irr=1, ipp=1, t0=1, p1=1e-3, hold=1, sr=1, known=1)


@dataclass(frozen=True)
class Counts:
    """Expected counts over the word list, in which each word counts once."""

    letters: np.ndarray  # sorted code points
    keys: np.ndarray  # the hash of each morph
    morphs: np.ndarray  # [morph, kind]
    bigrams: np.ndarray  # [letter, next letter], in distinct roots. Letter 0 is the edge, and 1 any rare one.
    transitions: np.ndarray  # [kind, next kind]

    def number_letters(self, codes: np.ndarray) -> np.ndarray:
        return self._letter_numbers.take(codes, mode="clip")

    @cached_property
    def _letter_numbers(self) -> np.ndarray:
        numbers = np.ones(self.letters.max(initial=0) + 2, np.int16)
        numbers[self.letters] = np.arange(2, len(self.letters) + 2)
        return numbers

    def grammar(self, affix_novelty: float, decode=False) -> Grammar:
        singles = self.bigrams.sum(axis=0, dtype=np.float64) + 0.1
        singles /= singles.sum()
        bigrams = self.bigrams + 10 * singles
        bigrams *= K["lp"] / bigrams.sum(axis=1, keepdims=True)
        bits = -(singles * np.log2(singles)).sum()
        # A syllable or an ideograph counts as two or three letters.
        lengths = np.arange(LONGEST_MORPH + 1) * max(1, round(bits / _ALPHABETIC_BITS))
        by_length = np.zeros((LONGEST_MORPH + 1, KINDS))
        by_length[:, PREFIX] = np.interp(lengths, [1, 2, 6], [K["p1"], 1, 1], right=0) * K["pp"]
        by_length[:, ROOT] = np.interp(lengths, [1, 2, 3, 4, 5], [K["r2"]**2, K["r2"], K["r3"], K["r4"], 1])
        by_length[:, SUFFIX] = np.interp(lengths, [1, 2, 3, K["ma"]], [K["s1"], K["s2"], 1, 1], right=0)
        transitions = self.transitions + 1.0
        transitions[[PREFIX, PREFIX, EDGE, EDGE], [SUFFIX, EDGE, SUFFIX, EDGE]] = 0
        totals = transitions.sum(axis=0)
        novelty = np.array([affix_novelty, K["aR"] * totals[EDGE], affix_novelty])
        by_length /= totals[:KINDS] + novelty
        # All readings of a word gain the same from this, which keeps long words within a float's range.
        by_length *= 2 ** (0.8 * bits * np.arange(LONGEST_MORPH + 1))[:, None]
        transitions /= transitions.sum(axis=1, keepdims=True)
        transitions[SUFFIX, SUFFIX] *= K["ss"] * (K["dss"] if decode else 1)
        transitions[SUFFIX, :SUFFIX] *= K["sr"] * (K["dss"] if decode else 1)
        transitions[ROOT, :SUFFIX] *= K["rr"]
        transitions[ROOT, SUFFIX] *= K["rs"]
        if decode:
            novelty[ROOT] *= K["da"]
        keys, counts, _ = summed(self.keys, self.morphs.astype(np.float32), 3 * len(self.keys) + 1)
        return Grammar(keys, counts, bigrams, novelty, by_length, transitions, K["hide"] * (K["dhide"] if decode else 1))

    def save(self, folder: Path) -> None:
        save_arrays(folder / _FILE, **{name: getattr(self, name) for name in self.__dataclass_fields__})

    @classmethod
    def load(cls, folder: Path) -> Self:
        tables = dict.fromkeys(("morphs", "bigrams", "transitions"), (np.float32, 2))
        arrays = load_arrays(folder / _FILE, letters=(np.uint32, 1), keys=(np.uint64, 1), **tables)
        letters, size = arrays["letters"], len(arrays["letters"]) + 2
        require(size <= _MOST_LETTERS + 2 and (letters <= 0x10FFFF).all(), "its letters are no characters")
        shapes = [(len(arrays["keys"]), KINDS), (size, size), (KINDS + 1, KINDS + 1)]
        for name, shape in zip(tables, shapes, strict=True):
            require(arrays[name].shape == shape and (arrays[name] >= 0).all(), f"its {name} are wrong")
        return cls(**arrays)


def common_letters(codes: np.ndarray) -> np.ndarray:
    counts = np.bincount(codes)
    letters = np.argsort(-counts, kind="stable")[:_MOST_LETTERS]
    return np.sort(letters[counts[letters] >= _RAREST_LETTER]).astype(np.uint32)


@kernel
def summed(keys: np.ndarray, counts: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A hash table of `size` slots, which must exceed the keys: its keys, their sums, and each row's slot."""
    table, sums = np.zeros(size, np.uint64), np.zeros((size, KINDS), np.float32)
    slots = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        slot = slots[row] = slot_of(table, keys[row])
        table[slot] = keys[row]
        for kind in range(KINDS):
            sums[slot, kind] += counts[row, kind]
    return table, sums, slots
