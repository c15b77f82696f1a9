"""What a classifier sees of a gap: the hashed letter n-grams before, after and across it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...compiled import kernel
from ...text.batch import EMPTY_HASH, Words, extend_hash

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# (start, end), counted from the gap: in hope|less, (-3, 0) is "ope". Stored models depend on this table.
SPANS = np.array(
    [
        *[(-length, 0) for length in range(1, 7)],
        *[(0, length) for length in range(1, 7)],
        *[(-1, 1), (-1, 2), (-1, 3), (-2, 1), (-2, 2), (-3, 1)],
        *[(-3, -2), (-2, -1), (-3, -1), (1, 2), (2, 3), (3, 4), (4, 5), (1, 3)],
    ],
    np.int64,
)
_BEYOND_THE_WORD = 0x110000  # no letter has this code
_HASH_BITS = 32 - len(SPANS).bit_length()


class Gaps(NamedTuple):
    """The gaps to learn from."""

    ngrams: np.ndarray  # a row of hashes for each gap, a column for each span
    is_boundary: np.ndarray
    word: np.ndarray  # the number of the word that the gap is in

    def take(self, rows: np.ndarray) -> "Gaps":
        return Gaps(*(column[rows] for column in self))

    def numbered(self) -> tuple[np.ndarray, np.ndarray]:
        """The different hashes in order, and `ngrams` as places among them."""
        keys, places = np.unique(self.ngrams, return_inverse=True)
        return keys, places.reshape(self.ngrams.shape).astype(np.int32)

    def one_hot(self) -> tuple[np.ndarray, "csr_matrix"]:
        """The different hashes in order, and a binary matrix with a column for each."""
        from scipy.sparse import csr_matrix

        keys, places = self.numbered()
        row_starts = np.arange(0, places.size + 1, len(SPANS))
        return keys, csr_matrix((np.ones(places.size), places.ravel(), row_starts), (len(places), len(keys)))


def follows_gap(words: Words) -> np.ndarray:
    """A flag for each letter: all but the first of a word have a gap in front of them."""
    flags = np.ones(len(words.codes), np.bool_)
    flags[words.starts[:-1]] = False
    return flags


def gap_ngrams(words: Words) -> np.ndarray:
    return _hash_ngrams(words.codes, words.starts, SPANS)


def look_up(keys: np.ndarray, values: np.ndarray, ngrams: np.ndarray) -> np.ndarray:
    """The value of each n-gram, or 0 for one that is not among the sorted `keys`."""
    places = np.minimum(np.searchsorted(keys, ngrams), len(keys) - 1)
    return np.where(keys[places] == ngrams, values[places], 0)


@kernel
def _hash_ngrams(codes: np.ndarray, starts: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """ngrams[gap, span] = the span's number, then the hash of its letters in the padded word.

    Sorted n-grams thus keep the order of the spans, in which libsvm compares two gaps much faster.
    """
    word_count = len(starts) - 1
    ngrams = np.empty((len(codes) - word_count, len(spans)), np.uint32)
    for word in range(word_count):
        first, end = starts[word], starts[word + 1]
        for letter in range(first + 1, end):
            for span in range(len(spans)):
                hashed = EMPTY_HASH
                for at in range(letter + spans[span, 0], letter + spans[span, 1]):
                    hashed = extend_hash(hashed, codes[at] if first <= at < end else _BEYOND_THE_WORD)
                ngrams[letter - word - 1, span] = span << _HASH_BITS | np.int64(
                    hashed >> np.uint64(64 - _HASH_BITS)
                )
    return ngrams
