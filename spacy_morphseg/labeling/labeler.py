"""Types and forms for the pieces of cut words."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from ..data.schema import Entry
from ..text.batch import Cuts, Words
from .edits import KEEP, Edit
from .pieces import Pieces


class Labeler:
    """Takes each word's longest piece for its root."""

    def __init__(self) -> None:
        self.classes: list[tuple[str, str | None]] = [
            (kind, None) for kind in ("prefix", "root", "suffix", "sep")
        ]
        self.edits: list[Edit] = [KEEP]

    @classmethod
    def fit(cls, entries: Sequence[Entry], word_counts: Mapping[str, float], seed: int) -> Self:
        return cls()

    def label(self, words: Words, cuts: Cuts) -> tuple[np.ndarray, np.ndarray]:
        morphs, first_morphs = words.pieces(cuts)
        pieces = Pieces.of(morphs, first_morphs)
        roots = np.lexsort((-pieces.lengths, pieces.word_numbers))[pieces.firsts[:-1]]
        class_ids = np.full(len(morphs), 3)
        class_ids[pieces.places] = 1 + np.sign(np.arange(len(pieces.places)) - roots[pieces.word_numbers])
        return class_ids, np.zeros(len(morphs), np.int64)

    def save(self, folder: Path) -> None:
        pass

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls()
