"""The paper's Algorithm 1: strip a suffix wherever what is left means much the same."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import load_arrays, require, save_arrays
from ...data.vectors import Vectors, values_at
from ...errors import MorphsegError
from ...text.batch import Cuts, Words, hash_spans
from ...text.folding import MAX_WORD_LENGTH
from ..base import Backend, TrainingData
from ..ranges import check_ranges

_FILE = "parents.safetensors"
_SHORTEST_ROOT = 2  # where the paper's own example stops


def training_words(data: TrainingData) -> tuple[Words, Vectors]:
    """The word list, and vectors that know at least some of it."""
    assert data.vectors is not None
    words, vectors = Words.of(list(data.word_counts)), data.vectors.covering(data.word_counts)
    if (vectors.rows_of(words.hashes()) < 0).all():
        raise MorphsegError("None of the words has a vector. Give words and vectors of the same language.")
    return words, vectors


class SemanticBaseline(Backend):
    """Keeps no vector, only how long each word's parent is: its longest left part that is similar enough."""

    @dataclass(frozen=True)
    class Options:
        threshold: float = 0.25  # the cosine that a cut must exceed
        centre: bool = True  # False gives the paper's raw cosine

        def __post_init__(self) -> None:
            check_ranges(self, threshold=(-1, 1))

    needs = frozenset({"words", "vectors"})

    def __init__(self, keys: np.ndarray, parent_lengths: np.ndarray) -> None:
        self.keys = keys
        self.parent_lengths = parent_lengths

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        _, vectors = training_words(data)
        words = Words.of([word for word in vectors.words if 0 < len(word) <= MAX_WORD_LENGTH])
        rows = vectors.prefix_rows(words)
        word_rows = np.repeat(rows[words.starts[1:] - 1], words.lengths)
        is_parent = vectors.row_cosines(rows, word_rows, options.centre) > options.threshold
        part_lengths = np.arange(1, len(rows) + 1) - np.repeat(words.starts[:-1], words.lengths)
        lengths = np.maximum.reduceat(
            part_lengths * (is_parent & (part_lengths >= _SHORTEST_ROOT)), words.starts[:-1]
        )
        keys, firsts = np.unique(words.hashes()[lengths > 0], return_index=True)
        return cls(keys, lengths[lengths > 0][firsts].astype(np.uint8))

    def cut(self, words: Words) -> Cuts:
        cuts = np.zeros(len(words.codes), np.bool_)
        starts, ends = words.starts[:-1], words.starts[1:]
        while len(starts):
            lengths = values_at(self.keys, self.parent_lengths, hash_spans(words.codes, starts, ends), 0)
            has_parent = (lengths > 0) & (starts + lengths < ends)
            starts, ends = starts[has_parent], (starts + lengths)[has_parent]
            cuts[ends] = True
        return cuts

    def save(self, folder: Path) -> None:
        save_arrays(folder / _FILE, keys=self.keys, parent_lengths=self.parent_lengths)

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        arrays = load_arrays(folder / _FILE, keys=(np.uint64, 1), parent_lengths=(np.uint8, 1))
        keys = arrays["keys"]
        require(len(keys) == len(arrays["parent_lengths"]), "the words and their parents differ in number")
        require((keys[:-1] < keys[1:]).all(), "the words are out of order")
        return cls(**arrays)
