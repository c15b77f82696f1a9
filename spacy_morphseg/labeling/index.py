"""Finding things by their hashes, so that a stored model needs no readable words."""

from typing import NamedTuple

import numpy as np

from ..arrays import require
from ..compiled import inline, kernel
from ..text.batch import extend_hash

_BITS_PER_MEMBER = 4


class Index(NamedTuple):
    """Sorted 32-bit keys, which may repeat. What is known about each lies in arrays beside it."""

    keys: np.ndarray
    buckets: np.ndarray  # where the keys of each equal share of the 32-bit range start

    @classmethod
    def of(cls, keys: np.ndarray) -> "Index":
        require((keys[:-1] <= keys[1:]).all(), "the labeler's keys are out of order")
        count = 2 * len(keys) + 1
        sizes = np.bincount(keys.astype(np.int64) * count >> 32, minlength=count)
        return cls(keys, np.append(0, sizes.cumsum()).astype(np.uint32))

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The first place of each key, or -1."""
        return _find_all(self.keys, self.buckets, keys.ravel()).reshape(keys.shape)


@kernel
def _find_all(keys: np.ndarray, buckets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    places = np.full(len(wanted), -1, np.int32)
    for number in range(len(wanted)):
        bucket = np.int64(wanted[number]) * (len(buckets) - 1) >> 32
        for at in range(buckets[bucket], buckets[bucket + 1]):
            if keys[at] == wanted[number]:
                places[number] = at
                break
    return places


def ranked_filter(hashes: np.ndarray, ranks: np.ndarray, bits_each: int) -> np.ndarray:
    """A Bloom filter from which `rank_in` reads back each hash's rank, a number from 1 to 3."""
    blocks = np.zeros(int(ranks.sum()) * bits_each // 64 + 1, np.uint64)
    _insert(blocks, hashes, ranks.astype(np.int64))
    return blocks


@inline
def _place(size: int, hashed: np.uint64, rank: int) -> tuple[np.uint64, np.uint64]:
    """The block that holds a member, and the member's bits in it."""
    mixed = extend_hash(hashed, rank)
    bits = np.uint64(0)
    for step in range(_BITS_PER_MEMBER):
        bits |= np.uint64(1) << (mixed >> np.uint64(6 * step) & np.uint64(63))
    return (mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32), bits


@kernel
def _insert(blocks: np.ndarray, hashes: np.ndarray, ranks: np.ndarray) -> None:
    for member in range(len(hashes)):
        for rank in range(ranks[member]):
            block, bits = _place(len(blocks), hashes[member], rank)
            blocks[block] |= bits


@kernel
def rank_in(blocks: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """The rank of each hash in a table; 0 for one that the filter lacks, but for a rare false alarm."""
    ranks = np.zeros(hashes.shape, np.uint8)
    for row in range(hashes.shape[0]):
        for column in range(hashes.shape[1]):
            for rank in range(3):
                block, bits = _place(len(blocks), hashes[row, column], rank)
                if blocks[block] & bits != bits:
                    break
                ranks[row, column] += 1
    return ranks
