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

    It grows with the cosine between the word and its part on either side. Only the margin over the usual
    cosine counts, so that neither vectors of pure noise nor those of shared spelling favour cutting as such.
    """
    places = np.arange(len(words.codes))
    starts, ends = (np.repeat(edges, words.lengths) for edges in (words.starts[:-1], words.starts[1:]))
    wholes = np.repeat(vectors.rows_of(words.hashes()), words.lengths)
    margins = np.zeros(len(places), np.float32)
    for firsts, lasts, shortest in ((starts, places, _SHORTEST_LEFT), (places, ends, _SHORTEST_RIGHT)):
        gaps = np.flatnonzero((lasts - firsts >= shortest) & (places > starts))
        parts = vectors.rows_of(hash_spans(words.codes, firsts[gaps], lasts[gaps]))
        cosines = vectors.row_cosines(parts, wholes[gaps])
        gaps, cosines = gaps[np.isfinite(cosines)], cosines[np.isfinite(cosines)]
        if len(gaps):
            margins[gaps] += (cosines - cosines.mean()).clip(-_WIDEST_MARGIN, _WIDEST_MARGIN)
    return np.rint(margins * (_WEIGHT / _UNIT)).astype(np.int8)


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
