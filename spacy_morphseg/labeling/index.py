"""Finding things by their hashes, so that a stored model needs no readable words."""

from typing import NamedTuple

import numpy as np

from ..arrays import require
from ..compiled import inline, kernel

_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)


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
        """The place of each key, or -1."""
        return _find_all(self.keys, self.buckets, keys.ravel()).reshape(keys.shape)


def combined(*parts: np.ndarray | int) -> np.ndarray:
    """One hash for each row of `parts`, which are hashes or small numbers."""
    hashes = np.ones(1, np.uint64)
    for part in parts:
        hashes = (hashes ^ np.asarray(part).astype(np.uint64, copy=False)) * _MULTIPLIER
        hashes ^= hashes >> _HALF
    return hashes


def keys_of(*parts: np.ndarray | int) -> np.ndarray:
    return (combined(*parts) >> _HALF).astype(np.uint32)


@inline
def find(keys: np.ndarray, buckets: np.ndarray, key: int) -> int:
    """The first place of `key`, or -1."""
    bucket = np.int64(key) * (len(buckets) - 1) >> 32
    found = -1
    for at in range(np.int64(buckets[bucket + 1]) - 1, np.int64(buckets[bucket]) - 1, -1):
        if keys[at] == key:
            found = at
    return found


@kernel
def _find_all(keys: np.ndarray, buckets: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    places = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        places[at] = find(keys, buckets, wanted[at])
    return places
