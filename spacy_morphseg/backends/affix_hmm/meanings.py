"""What word vectors say about the gaps of words. A model keeps this, and no vector."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ...arrays import load_arrays, require, require_offsets, save_arrays
from ...text.batch import Words, hash_spans, offsets_of, places_in

if TYPE_CHECKING:
    from ...data.vectors import Vectors

_FILE = "meanings.safetensors"
# Shorter parts are words by chance, or affixes.
_SHORTEST_LEFT = 3
_SHORTEST_RIGHT = 4
_WEIGHT = 6.0
_WIDEST_MARGIN = 0.3
_UNIT = 1 / 32  # of a stored log weight


def weigh_gaps(words: Words, vectors: "Vectors") -> np.ndarray:
    """For each letter, the log weight in `_UNIT`s of a boundary in front of it.

    It grows with the best cosine between the part on the left and a longer start of the word, and with that
    between the part on the right and the word. Only the margin over the usual cosine counts, so that neither
    vectors of pure noise nor those of shared spelling favour cutting as such.
    """
    places = np.arange(len(words.codes))
    starts, ends = (np.repeat(edges, words.lengths) for edges in (words.starts[:-1], words.starts[1:]))
    prefixes = vectors.prefix_rows(words)
    lefts, rights = np.full((2, len(places)), np.nan, np.float32)
    gaps = np.flatnonzero((places - starts >= _SHORTEST_LEFT) & (prefixes[places - 1] >= 0))
    for further in range(words.lengths.max()):
        gaps = gaps[gaps + further < ends[gaps]]
        lefts[gaps] = np.fmax(lefts[gaps], vectors.row_cosines(prefixes[gaps - 1], prefixes[gaps + further]))
    gaps = np.flatnonzero((ends - places >= _SHORTEST_RIGHT) & (places > starts))
    parts = vectors.rows_of(hash_spans(words.codes, gaps, ends[gaps]))
    rights[gaps] = vectors.row_cosines(parts, prefixes[ends[gaps] - 1])
    return np.rint((_margins(lefts) + _margins(rights)) * (_WEIGHT / _UNIT)).astype(np.int8)


def _margins(cosines: np.ndarray) -> np.ndarray:
    usual = np.nansum(cosines) / max(np.isfinite(cosines).sum(), 1)
    return np.nan_to_num(cosines - usual).clip(-_WIDEST_MARGIN, _WIDEST_MARGIN)


@dataclass(frozen=True)
class Meanings:
    keys: np.ndarray  # the sorted hashes of some words
    offsets: np.ndarray  # where each word's gaps start in `log_weights`
    log_weights: np.ndarray

    @classmethod
    def of(cls, words: Words, log_weights: np.ndarray, rows: np.ndarray) -> Self:
        """Keep the weights of the words numbered `rows`."""
        keys, firsts = np.unique(words.hashes()[rows], return_index=True)
        return cls(keys, offsets_of(words.lengths[rows[firsts]]), log_weights[words.letters_of(rows[firsts])])

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, np.uint64), np.zeros(1, np.int64), np.zeros(0, np.int8))

    def gap_weights(self, words: Words) -> np.ndarray:
        weights = np.ones(len(words.codes), np.float32)
        if len(self.keys):
            hashes = words.hashes()
            rows = np.searchsorted(self.keys, hashes) % len(self.keys)
            starts, ends = self.offsets[rows], self.offsets[rows + 1]
            found = np.flatnonzero((self.keys[rows] == hashes) & (ends - starts == words.lengths))
            log_weights = self.log_weights[places_in(starts[found], ends[found])]
            weights[words.letters_of(found)] = np.exp(_UNIT * log_weights)
        return weights

    def save(self, folder: Path) -> None:
        save_arrays(folder / _FILE, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(
            folder / _FILE, keys=(np.uint64, 1), offsets=(np.int64, 1), log_weights=(np.int8, 1)
        )
        require(
            len(arrays["offsets"]) == len(arrays["keys"]) + 1, "its words and their gaps differ in number"
        )
        require_offsets(arrays["offsets"], len(arrays["log_weights"]), "offsets")
        return cls(**arrays)
