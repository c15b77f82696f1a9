"""What training finds and a model stores: expected counts over the word list, each word counting once."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import load_arrays, require, require_indices, save_arrays
from .chart import EDGE, KINDS

_FILE = "counts.safetensors"
_MOST_LETTERS = 1000
_RAREST_LETTER = 3
_UNICODE_SIZE = 0x110000
_HIGHEST_COUNT = 1e12


@dataclass(frozen=True)
class Counts:
    letters: np.ndarray  # code points, which are numbered from 2. A morph's edge is 0, and any rare letter 1.
    keys: np.ndarray  # the hash of each morph
    morphs: np.ndarray  # [morph, kind]
    bigrams: np.ndarray  # [letter, next letter], in distinct roots
    transitions: np.ndarray  # [kind, next kind]

    @property
    def word_count(self) -> float:
        return max(float(self.transitions[EDGE].sum()), 1.0)

    def save(self, folder: Path) -> None:
        save_arrays(folder / _FILE, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, folder: Path) -> Self:
        tables = dict.fromkeys(("morphs", "bigrams", "transitions"), (np.float32, 2))
        arrays = load_arrays(folder / _FILE, letters=(np.uint32, 1), keys=(np.uint64, 1), **tables)
        require_indices(arrays["letters"], _UNICODE_SIZE, "a letter")
        require(len(arrays["letters"]) <= _MOST_LETTERS, "it has too many letters")
        size = len(arrays["letters"]) + 2
        shapes = [(len(arrays["keys"]), KINDS), (size, size), (KINDS + 1, KINDS + 1)]
        for name, shape in zip(tables, shapes, strict=True):
            are_counts = ((arrays[name] >= 0) & (arrays[name] < _HIGHEST_COUNT)).all()
            require(arrays[name].shape == shape and are_counts, f"its counts of {name} are wrong")
        return cls(**arrays)


def common_letters(codes: np.ndarray) -> np.ndarray:
    counts = np.bincount(codes)
    letters = np.argsort(-counts, kind="stable")[:_MOST_LETTERS]
    return letters[counts[letters] >= _RAREST_LETTER].astype(np.uint32)


def number_letters(codes: np.ndarray, letters: np.ndarray) -> np.ndarray:
    numbers = np.ones(letters.max(initial=0) + 2, np.int16)
    numbers[letters] = np.arange(2, len(letters) + 2)
    return numbers.take(codes, mode="clip")
